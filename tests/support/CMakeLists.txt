posewire_library(core_session client_text GTest::gmock)
# Optimising test helpers costs more time than it saves.
target_compile_options(tests_support PRIVATE -O0)
