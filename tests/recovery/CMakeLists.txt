posewire_test(client_demo server_store tests_support_services)
add_dependencies(tests_recovery posewire)
target_compile_definitions(tests_recovery PRIVATE POSEWIRE_PROGRAM="$<TARGET_FILE:posewire>")
