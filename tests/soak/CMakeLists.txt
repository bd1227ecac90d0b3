posewire_library(client_load engine_archive tests_support_guard)
posewire_program(soak tests_soak)
set_target_properties(soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
# It spends its time in the libraries.
target_compile_options(tests_soak PRIVATE -O0)
target_compile_options(soak PRIVATE -O0)
add_test(NAME Soak.AFewSeconds COMMAND soak 0.05)
