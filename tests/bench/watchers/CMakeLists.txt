posewire_program(watcher-benchmark tests_bench_support tests_support_server)
add_test(NAME Benchmark.Watchers COMMAND watcher-benchmark --quick)
