posewire_proto_library(proto_asset_reader ROOT "${CMAKE_CURRENT_SOURCE_DIR}" FILES asset_reader.proto
  USES proto_core)
