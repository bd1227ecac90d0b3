posewire_library(core_compiler_graph core_messages_session core_runtime_bundle client_text GTest::gmock)
# Optimising test helpers costs more time than it saves.
target_compile_options(tests_support PRIVATE -O0)
posewire_leave_unfuzzed(tests_support)

# For those that need only random.h, and would otherwise wait for the whole engine.
add_library(tests_support_random INTERFACE)
target_link_libraries(tests_support_random INTERFACE core_runtime_math)
