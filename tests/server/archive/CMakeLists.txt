posewire_test(server_archive tests_support_server)
target_compile_definitions(tests_server_archive
  PRIVATE POSEWIRE_ARCHIVE_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
