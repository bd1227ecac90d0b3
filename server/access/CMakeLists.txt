find_package(OpenSSL REQUIRED)
posewire_library(proto_service server_library server_telemetry server_wire OpenSSL::Crypto)
