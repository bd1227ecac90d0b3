posewire_test(server_rpc tests_support_guard)
target_compile_definitions(tests_server_limits
  PRIVATE POSEWIRE_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
