find_package(nlohmann_json CONFIG REQUIRED)

# The example files are compiled in, so that an installed program can write them.
foreach(example hero duel tour/locomotion tour/character tour/tour)
  set(file "${PROJECT_SOURCE_DIR}/examples/${example}.yaml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  cmake_path(GET file STEM name)
  file(READ "${file}" ${name}_text)
endforeach()
configure_file(examples.h.in generated/demo_examples.h @ONLY)

posewire_library(core_runtime_math nlohmann_json::nlohmann_json)
target_include_directories(client_demo SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
