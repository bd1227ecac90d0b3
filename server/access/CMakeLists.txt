find_package(OpenSSL REQUIRED)
posewire_library(common server_telemetry wire OpenSSL::Crypto)
