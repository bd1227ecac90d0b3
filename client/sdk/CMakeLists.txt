posewire_library(proto_grpc server_engine server_wire)
target_include_directories(client_sdk PUBLIC "${PROJECT_SOURCE_DIR}/include")
