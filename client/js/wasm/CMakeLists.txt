# The C API as a WebAssembly module that imports nothing, for the npm package.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  return()
endif()

set(header "${PROJECT_SOURCE_DIR}/include/posewire/runtime.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" exports REGEX "^[a-z].* pw_[a-z_]+\\(")
list(JOIN exports " " exports)
string(REGEX MATCHALL "pw_[a-z_]+\\(" exports "${exports}")
list(APPEND exports "malloc(" "free(")
list(TRANSFORM exports REPLACE "(.+)\\(" "LINKER:--export=\\1")

# A browser downloads it, so only the kernels that evaluate poses are built for speed.
foreach(folder clip expression geometry graph math nodes pose)
  target_compile_options(core_runtime_${folder} PRIVATE -Os)
endforeach()
set_property(SOURCE "${PROJECT_SOURCE_DIR}/core/runtime/pose/kernels.cc"
  TARGET_DIRECTORY core_runtime_pose APPEND PROPERTY COMPILE_OPTIONS -O2)
foreach(folder base bundle c_api codec history packet query session)
  target_compile_options(core_runtime_${folder} PRIVATE -Oz)
endforeach()

add_executable(client_js_wasm traps.c)
target_link_libraries(client_js_wasm PRIVATE core_runtime_c_api)
# JavaScript sees addresses as signed numbers, so memory ends at 2 GiB.
target_link_options(client_js_wasm PRIVATE -mexec-model=reactor ${exports}
  LINKER:--max-memory=2147483648 LINKER:--strip-all LINKER:--compress-relocations)
set_target_properties(client_js_wasm PROPERTIES OUTPUT_NAME runtime SUFFIX .wasm)
