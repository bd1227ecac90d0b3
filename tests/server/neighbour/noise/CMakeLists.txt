posewire_program(noisy-client tests_support_guard)
set_target_properties(noisy-client PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_compile_options(noisy-client PRIVATE -O0)
