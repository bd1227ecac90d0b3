cmake_minimum_required(VERSION 3.25)
project(game_server LANGUAGES CXX)

# Posewire's own build has the target already.
if(NOT TARGET posewire::posewire)
  find_package(posewire 1.0 REQUIRED)
endif()

# Assets are imported and checked while the game is built, so the game links no importer. A real
# game gives `posewire upload` its own files, and lists them under DEPENDS.
set(content "${CMAKE_CURRENT_BINARY_DIR}/content")
add_custom_command(
  OUTPUT "${content}/hero.rig.binpb" "${content}/hero.graph.binpb"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf assets
  COMMAND posewire::cli demo assets --write-only
  COMMAND posewire::cli upload assets/hero.glb assets/hero.yaml --preload-dir "${content}"
  DEPENDS posewire::cli
  VERBATIM)

add_executable(game_server game.cc main.cc "${content}/hero.graph.binpb")
target_compile_definitions(game_server PRIVATE "CONTENT_DIR=\"${content}\"")
target_link_libraries(game_server PRIVATE posewire::posewire)
