posewire_test(core_base)
target_compile_definitions(tests_core_base PRIVATE POSEWIRE_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
