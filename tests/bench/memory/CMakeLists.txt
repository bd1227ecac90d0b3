posewire_program(memory-benchmark tests_support_guard)
add_test(NAME Benchmark.Memory COMMAND memory-benchmark --quick)
