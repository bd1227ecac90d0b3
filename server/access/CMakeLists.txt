find_package(OpenSSL REQUIRED)
posewire_library(common engine server_telemetry wire OpenSSL::Crypto)
