# Needs only the runtime, so that it can be cross-compiled. A whole build writes its log.
set(POSEWIRE_SCENARIO_LOG "${PROJECT_BINARY_DIR}/tests/long_scenario.log" CACHE FILEPATH
  "The long scenario's log")
posewire_program(tests_determinism_player core_runtime_bundle core_runtime_packet core_runtime_session)
set_target_properties(tests_determinism_player PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_test(NAME Determinism.TheRuntimeAloneGivesTheCheckedInHash
  COMMAND tests_determinism_player "${POSEWIRE_SCENARIO_LOG}")

add_library(tests_determinism_log_format INTERFACE)
