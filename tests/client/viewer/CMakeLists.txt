# These need no browser. `./dev browser` runs those that do.
find_program(NODE NAMES node nodejs REQUIRED)
foreach(subject command guards match_calls recordings reloading)
  add_test(NAME Viewer.${subject} COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/${subject}.test.mjs")
  set_tests_properties(Viewer.${subject} PROPERTIES
    TIMEOUT 300 ENVIRONMENT "POSEWIRE_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
