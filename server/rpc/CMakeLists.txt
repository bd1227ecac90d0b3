find_package(gRPC CONFIG REQUIRED)

find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
include(Protos)
posewire_proto_library(proto_health ROOT "${GRPC_PROTO_DIR}" FILES grpc/health/v1/health.proto)
posewire_proto_library(proto_health_grpc GRPC ROOT "${GRPC_PROTO_DIR}"
  FILES grpc/health/v1/health.proto USES proto_health gRPC::grpc++)

posewire_library(proto_grpc proto_health_grpc server_access server_limits server_recovery
  server_replies server_telemetry server_transport gRPC::grpc++_reflection absl::synchronization)
