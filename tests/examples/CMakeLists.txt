# The linter reads a folder as one file that lies elsewhere, and finds its headers this way.
target_include_directories(game_server PRIVATE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/examples/cpp")
set_target_properties(game_server PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

add_custom_target(tests_examples)
add_dependencies(tests_examples game_server installable)
foreach(language cpp python)
  add_test(NAME Examples.${language}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${PROJECT_BINARY_DIR}" ${language})
  set_tests_properties(Examples.${language} PROPERTIES TIMEOUT 300)
endforeach()
