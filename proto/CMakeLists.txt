include(Protos)

posewire_proto_library(proto_core FILES
  posewire/v1/common.proto
  posewire/v1/graph.proto
  posewire/v1/inspection.proto
  posewire/v1/node.proto
  posewire/v1/query.proto
  posewire/v1/rig.proto
  posewire/v1/session.proto
  posewire/v1/value.proto)

posewire_proto_library(proto_service USES proto_core FILES
  posewire/v1/hosting.proto
  posewire/v1/library.proto
  posewire/v1/service.proto
  posewire/v1/watch.proto)

posewire_proto_library(proto_state USES proto_core FILES posewire/storage/v1/session_state.proto)
posewire_proto_library(proto_archive USES proto_state FILES posewire/storage/v1/archive.proto)
posewire_proto_library(proto_checkpoint USES proto_archive proto_service FILES
  posewire/storage/v1/checkpoint.proto)

find_package(gRPC CONFIG REQUIRED)
posewire_proto_library(proto_grpc GRPC USES proto_service gRPC::grpc++ FILES
  posewire/v1/service.proto)

posewire_proto_library(proto_scenario USES proto_core FILES posewire/scenario/v1/scenario.proto)
