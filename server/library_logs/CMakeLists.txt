posewire_library(server_telemetry gRPC::grpc++ protobuf::libprotobuf
  $<TARGET_NAME_IF_EXISTS:absl::log_initialize> $<TARGET_NAME_IF_EXISTS:absl::log_sink_registry>)
