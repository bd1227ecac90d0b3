find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(uriparser CONFIG REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)

posewire_library(client_import_common draco::draco meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json uriparser::uriparser)
target_include_directories(client_import_gltf SYSTEM PRIVATE "${TINYGLTF_INCLUDE_DIR}")
# No image is ever loaded or decoded.
target_compile_definitions(client_import_gltf PRIVATE
  TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
posewire_compile_alone(tinygltf.cc)
if(POSEWIRE_FUZZ)
  set_source_files_properties(tinygltf.cc PROPERTIES COMPILE_OPTIONS "${posewire_unfuzzed}")
endif()
