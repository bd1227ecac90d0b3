# Each folder is one target, made of all its sources and named after its path: core/runtime/math is
# core_runtime_math, and tests/core/math is tests_core_math.

# Adds every folder at or below the given ones that has a CMakeLists.txt.
function(posewire_add_folders)
  foreach(root IN LISTS ARGN)
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${root}/CMakeLists.txt")
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory("${folder}")
    endforeach()
  endforeach()
endfunction()

# Sets `target` and `sources` for the current folder.
macro(posewire_describe_folder)
  file(RELATIVE_PATH target "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  string(REPLACE "/" "_" target "${target}")
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
endmacro()

# The folder's library, which may use the given targets. A main.cc is left to posewire_program.
function(posewire_library)
  posewire_describe_folder()
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PUBLIC ${ARGN})
endfunction()

# A program in bin/ from the folder's main.cc.
function(posewire_program name)
  add_executable(${name} main.cc)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# Keeps files out of their folder's batches, for those that configure a library's header by macros.
function(posewire_compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# The folder's tests, as one program in tests/bin/.
function(posewire_test)
  posewire_describe_folder()
  add_executable(${target} ${sources})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  # Optimising test bodies costs more time than it saves.
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  include(GoogleTest)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

# Lets a target include a header, or a folder of them, that suits every platform. A cross compiler
# must not see the rest of this machine's headers, so it gets a folder with a link to just that.
function(posewire_use_portable_headers target name)
  find_file(POSEWIRE_HEADERS_${name} "${name}" PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  set(folder "${PROJECT_BINARY_DIR}/portable_headers")
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${POSEWIRE_HEADERS_${name}}" "${folder}/${name}" SYMBOLIC)
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
