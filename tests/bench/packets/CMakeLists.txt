posewire_program(packet-benchmark client_text tests_bench_support)
add_test(NAME Benchmark.Packets COMMAND packet-benchmark --quick)
