posewire_program(write-stored
  engine_archive tests_determinism_scenario tests_support_server tests_support_services)
target_compile_options(write-stored PRIVATE -O0)
