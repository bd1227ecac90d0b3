find_package(gRPC CONFIG REQUIRED)

posewire_library(proto_grpc proto_health_grpc server_access server_library_logs
  server_limits server_recovery server_replies server_telemetry server_transport
  server_websocket
  gRPC::grpc++_reflection absl::synchronization)
