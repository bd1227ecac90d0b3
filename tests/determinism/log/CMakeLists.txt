posewire_program(tests_determinism_log tests_determinism_log_format tests_determinism_scenario)
set_target_properties(tests_determinism_log PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

set(log "${PROJECT_BINARY_DIR}/tests/long_scenario.log")
set(json "${PROJECT_BINARY_DIR}/tests/long_scenario.json")
add_custom_command(OUTPUT "${log}" "${json}" COMMAND tests_determinism_log "${log}" "${json}"
  DEPENDS tests_determinism_log COMMENT "Writing the long scenario's log" VERBATIM)
add_custom_target(long_scenario_log ALL DEPENDS "${log}")
