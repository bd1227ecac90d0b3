include(Protos)

posewire_proto_library(proto_core FILES
  posewire/v1/common.proto
  posewire/v1/graph.proto
  posewire/v1/inspection.proto
  posewire/v1/node.proto
  posewire/v1/query.proto
  posewire/v1/rig.proto
  posewire/v1/session.proto
  posewire/v1/value.proto
  posewire/storage/v1/session_state.proto)
