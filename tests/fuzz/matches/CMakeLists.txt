posewire_proto_library(proto_fuzz ROOT "${CMAKE_CURRENT_SOURCE_DIR}" FILES fuzz_inputs.proto
  USES proto_archive)
posewire_library(proto_fuzz tests_fuzz_support tests_support)
target_compile_options(tests_fuzz_matches PRIVATE -O0)
posewire_leave_unfuzzed(tests_fuzz_matches)
