find_package(CURL REQUIRED)
posewire_library(client_sdk tests_support_engine CURL::libcurl GTest::gmock)
add_dependencies(tests_support_server posewire-server)
target_compile_definitions(tests_support_server
  PRIVATE POSEWIRE_SERVER_PROGRAM="$<TARGET_FILE:posewire-server>")
