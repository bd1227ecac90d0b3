# The node reference and the schemas quote the protos' comments, which generated code leaves out.
set(descriptors "${CMAKE_CURRENT_BINARY_DIR}/descriptors.binpb")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/descriptors.inc")
set(protos "${PROJECT_SOURCE_DIR}/proto")
set(scenario "${protos}/posewire/scenario/v1/scenario.proto")
file(GLOB imported CONFIGURE_DEPENDS "${protos}/posewire/v1/*.proto")
add_custom_command(
  OUTPUT "${embedded}"
  BYPRODUCTS "${descriptors}"
  COMMAND protobuf::protoc "-I${protos}" --include_imports --include_source_info
    "--descriptor_set_out=${descriptors}" "${scenario}"
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${descriptors}" "-DOUTPUT=${embedded}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteBytes.cmake"
  DEPENDS WriteBytes.cmake "${scenario}" ${imported}
  VERBATIM)

posewire_library(client_text core_runtime_math)
target_sources(client_render PRIVATE "${embedded}")
target_include_directories(client_render SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
