find_package(CLI11 CONFIG REQUIRED)
posewire_program(posewire-server server_rpc CLI11::CLI11)
