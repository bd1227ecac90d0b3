find_package(nlohmann_json CONFIG REQUIRED)

# The example files are compiled in, so that an installed program can write them.
set(graph "${PROJECT_SOURCE_DIR}/examples/hero.yaml")
set(scenario "${PROJECT_SOURCE_DIR}/examples/duel.yaml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${graph}" "${scenario}")
file(READ "${graph}" graph_text)
file(READ "${scenario}" scenario_text)
configure_file(examples.h.in generated/demo_examples.h @ONLY)

posewire_library(core_runtime_math nlohmann_json::nlohmann_json)
target_include_directories(client_demo SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
