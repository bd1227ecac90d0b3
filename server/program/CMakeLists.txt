find_package(CLI11 CONFIG REQUIRED)
posewire_library(server_rpc CLI11::CLI11)
# Flags are read once, and optimising their library's templates takes long.
target_compile_options(server_program PRIVATE -O0)
posewire_program(posewire-server server_program)
