# gRPC answers health checks itself, but reflection needs their descriptor for tools to make them.
include(Protos)
posewire_proto_library(proto_health ROOT "${CMAKE_CURRENT_SOURCE_DIR}"
  FILES grpc/health/v1/health.proto)
