# The targets of tests/fuzz. With -DPOSEWIRE_FUZZ=ON, which needs clang and a build folder of its
# own, each is a libFuzzer program. Otherwise each is a short test.
option(POSEWIRE_FUZZ "Build tests/fuzz with libFuzzer, ASan and UBSan" OFF)

# Keeps code that is not under test from slowing the fuzzers, and from counting as their coverage.
set(posewire_unfuzzed -fno-sanitize=all -g0 -Wno-unused-command-line-argument)
function(posewire_leave_unfuzzed target)
  if(POSEWIRE_FUZZ)
    target_compile_options(${target} PRIVATE ${posewire_unfuzzed})
  endif()
endfunction()

# The folder's target, as one program in tests/bin/.
function(posewire_fuzz_target)
  posewire_describe_folder()
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_compile_options(${target} PRIVATE -O0)
  posewire_leave_unfuzzed(${target})
  if(POSEWIRE_FUZZ)
    target_link_libraries(${target} PRIVATE tests_fuzz_search ${ARGN} -fsanitize=fuzzer)
    return()
  endif()
  target_link_libraries(${target} PRIVATE tests_fuzz_quick ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  add_test(NAME Fuzz.${name} COMMAND ${target} "${CMAKE_CURRENT_SOURCE_DIR}/regressions")
  set_tests_properties(Fuzz.${name} PROPERTIES TIMEOUT 300)
endfunction()
