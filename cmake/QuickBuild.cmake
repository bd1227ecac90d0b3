# A build for running the tests once: it optimises only the code that they spend their time in, and
# precompiles the libraries' headers. Include it after every folder is added.
option(POSEWIRE_QUICK_BUILD "Compile quickly, and optimise little" OFF)
if(NOT POSEWIRE_QUICK_BUILD OR NOT POSEWIRE_BUILD_TESTS)
  return()
endif()

set(optimised "^(core/runtime|core/compiler/clip|tests/determinism/(kernels|player))")
set(library_headers
  <algorithm> <atomic> <chrono> <cmath> <condition_variable> <deque> <filesystem> <fstream>
  <functional> <future> <map> <memory> <mutex> <optional> <random> <ranges> <set> <span> <sstream>
  <string> <thread> <unordered_map> <unordered_set> <variant> <vector>
  <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>
  <absl/strings/str_join.h> <absl/strings/str_split.h> <google/protobuf/descriptor.h>
  <google/protobuf/extension_set.h> <google/protobuf/generated_message_bases.h>
  <google/protobuf/generated_message_reflection.h>
  <google/protobuf/generated_message_tctable_impl.h> <google/protobuf/map_field.h>
  <google/protobuf/message.h> <google/protobuf/wire_format.h>)

# A precompiled header suits only files with the same flags, and some libraries add this macro.
function(posewire_compile_quickly target)
  target_compile_options(${target} PRIVATE -O0 $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
  target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64
    $<TARGET_PROPERTY:protobuf::libprotobuf,INTERFACE_COMPILE_DEFINITIONS>)
endfunction()

function(posewire_precompile name)
  file(CONFIGURE OUTPUT "${name}.cc" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/${name}.cc")
  target_precompile_headers(${name} PRIVATE ${ARGN})
  posewire_compile_quickly(${name})
endfunction()

posewire_precompile(library_headers ${library_headers})
posewire_precompile(test_headers ${library_headers} <gmock/gmock.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock)

get_directory_property(paths SUBDIRECTORIES)
foreach(path IN LISTS paths)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${path}")
  if(folder MATCHES "${optimised}")
    continue()
  endif()
  get_directory_property(targets DIRECTORY "${path}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(STATIC_LIBRARY|EXECUTABLE)$")
      continue()
    endif()
    posewire_compile_quickly(${target})
    get_target_property(links ${target} LINK_LIBRARIES)
    if("GTest::gmock" IN_LIST links)
      target_precompile_headers(${target} REUSE_FROM test_headers)
    else()
      target_precompile_headers(${target} REUSE_FROM library_headers)
    endif()
  endforeach()
endforeach()
