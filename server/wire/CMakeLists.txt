find_package(gRPC CONFIG REQUIRED)
posewire_library(core_base gRPC::grpc++)
