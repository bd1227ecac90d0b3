posewire_program(character-benchmark client_scenario_file tests_bench_support tests_support_engine)
add_test(NAME Benchmark.Character COMMAND character-benchmark --quick)
