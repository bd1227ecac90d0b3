add_custom_target(tests_compatibility)
add_dependencies(tests_compatibility posewire posewire-server)

# Each release's program must compile without a warning against today's SDK.
file(GLOB releases RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/releases" CONFIGURE_DEPENDS releases/*)
foreach(release IN LISTS releases)
  set(game sdk_game_${release})
  add_executable(${game} releases/${release}/game.cc)
  target_link_libraries(${game} PRIVATE client_sdk)
  target_compile_options(${game} PRIVATE -O0 -Wall -Wextra -Wmissing-field-initializers -Werror)
  set_target_properties(${game} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_dependencies(tests_compatibility ${game})
endforeach()

# The one that belongs with the libraries, rather than the first on the PATH.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
set(environment
  "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin"
  "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/tests/bin"
  "PYTHONPATH=set:${PROJECT_SOURCE_DIR}/tests/support_python")
foreach(test test_releases.Calls test_releases.Commands test_releases.Files test_releases.Sdk
    test_compare.Comparisons)
  string(REGEX REPLACE ".*\\." "Compatibility." name ${test})
  add_test(NAME ${name} COMMAND "${PYTHON}" -B -m unittest ${test}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${environment}" TIMEOUT 300)
endforeach()
