find_package(nlohmann_json CONFIG REQUIRED)

posewire_test(client_bench client_demo client_text core_runtime_bundle nlohmann_json::nlohmann_json proto_scenario
  tests_support_assets tests_support_server)
add_dependencies(tests_end_to_end posewire)
target_compile_definitions(tests_end_to_end PRIVATE
  POSEWIRE_BIN_DIR="$<TARGET_FILE_DIR:posewire>" POSEWIRE_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
