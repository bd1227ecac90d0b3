find_package(gRPC CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
posewire_library(core_base gRPC::grpc++ OpenSSL::Crypto)
