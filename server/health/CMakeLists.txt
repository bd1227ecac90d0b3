# server/rpc answers these calls. The stubs tell reflection of them.
include(Protos)
posewire_proto_library(proto_health ROOT "${CMAKE_CURRENT_SOURCE_DIR}"
  FILES grpc/health/v1/health.proto)
posewire_proto_library(proto_health_grpc GRPC ROOT "${CMAKE_CURRENT_SOURCE_DIR}"
  FILES grpc/health/v1/health.proto USES proto_health gRPC::grpc++)
