# The benchmark against ozz-animation. The project holds none of ozz: install it elsewhere, and point
# POSEWIRE_OZZ_DIR at the folder that has its include/ and lib/.
set(POSEWIRE_OZZ_DIR "" CACHE PATH "An installation of ozz-animation 0.16, for the peer benchmark")
if(NOT POSEWIRE_OZZ_DIR)
  return()
endif()

set(ozz_libraries)
foreach(name ozz_animation_offline ozz_animation ozz_base)
  find_library(${name}_LIBRARY NAMES ${name} ${name}_r PATHS "${POSEWIRE_OZZ_DIR}/lib" NO_DEFAULT_PATH REQUIRED)
  list(APPEND ozz_libraries "${${name}_LIBRARY}")
endforeach()

add_executable(peer-benchmark main.cc ozz_crowd.cc ozz_rig.cc)
target_include_directories(peer-benchmark SYSTEM PRIVATE "${POSEWIRE_OZZ_DIR}/include")
# ozz keeps its vector type in containers, which GCC warns of.
target_compile_options(peer-benchmark PRIVATE -Wno-ignored-attributes)
target_link_libraries(peer-benchmark PRIVATE client_bench client_import ${ozz_libraries})
