# Needs no GoogleTest, Abseil or protobuf, so that it can be cross-compiled.
add_executable(tests_determinism_kernels main.cc)
target_link_libraries(tests_determinism_kernels PRIVATE core_compiler_clip core_runtime_pose)
set_target_properties(tests_determinism_kernels PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_test(NAME Determinism.MathsAndKernelsGiveTheCheckedInHash COMMAND tests_determinism_kernels)
