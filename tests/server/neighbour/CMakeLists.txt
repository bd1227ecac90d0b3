posewire_test(tests_support_server)
add_dependencies(tests_server_neighbour noisy-client)
target_compile_definitions(tests_server_neighbour
  PRIVATE NOISY_CLIENT_PROGRAM="$<TARGET_FILE:noisy-client>")
