find_package(gRPC CONFIG REQUIRED)

# gRPC answers health checks itself, but reflection needs their descriptor for tools to make them.
find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
include(Protos)
posewire_proto_library(proto_health ROOT "${GRPC_PROTO_DIR}" FILES grpc/health/v1/health.proto)

posewire_library(proto_grpc proto_health server_access server_limits server_recovery
  server_replies server_telemetry gRPC::grpc++_reflection absl::synchronization)
