find_package(nlohmann_json CONFIG REQUIRED)
posewire_test(server_store tests_support_guard tests_support_server tests_support_services
  nlohmann_json::nlohmann_json)
target_compile_definitions(tests_server_program
  PRIVATE POSEWIRE_SERVER_PROGRAM="$<TARGET_FILE:posewire-server>")
