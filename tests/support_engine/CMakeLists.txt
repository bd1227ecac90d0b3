# What tests need that involves no gRPC, whose Debian build ThreadSanitizer cannot follow.
posewire_library(client_text)
# Optimising test helpers costs more time than it saves.
target_compile_options(tests_support_engine PRIVATE -O0)
