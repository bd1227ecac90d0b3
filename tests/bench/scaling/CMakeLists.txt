posewire_library(client_load tests_bench_support)
posewire_program(scaling-benchmark tests_bench_scaling)
add_test(NAME Benchmark.Scaling COMMAND scaling-benchmark --quick)
