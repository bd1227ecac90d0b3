find_package(OpenSSL REQUIRED)
posewire_library(core_compile proto_service server_limits server_store OpenSSL::Crypto)
