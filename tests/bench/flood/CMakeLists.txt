posewire_program(flood-benchmark tests_support_server)
add_dependencies(flood-benchmark noisy-client)
target_compile_definitions(flood-benchmark
  PRIVATE NOISY_CLIENT_PROGRAM="$<TARGET_FILE:noisy-client>")
add_test(NAME Benchmark.Flood COMMAND flood-benchmark --quick)
