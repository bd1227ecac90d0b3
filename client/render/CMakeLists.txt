# The node reference is made from the comments in the protos, which generated code leaves out.
set(descriptors "${CMAKE_CURRENT_BINARY_DIR}/node_descriptors.binpb")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/node_descriptors.inc")
set(protos "${PROJECT_SOURCE_DIR}/proto")
add_custom_command(
  OUTPUT "${embedded}"
  BYPRODUCTS "${descriptors}"
  COMMAND protobuf::protoc "-I${protos}" --include_imports --include_source_info
    "--descriptor_set_out=${descriptors}" "${protos}/posewire/v1/node.proto"
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${descriptors}" "-DOUTPUT=${embedded}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteBytes.cmake"
  DEPENDS WriteBytes.cmake "${protos}/posewire/v1/node.proto" "${protos}/posewire/v1/value.proto"
    "${protos}/posewire/v1/common.proto"
  VERBATIM)

posewire_library(client_text core_math)
target_sources(client_render PRIVATE "${embedded}")
target_include_directories(client_render SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
