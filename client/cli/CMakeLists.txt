find_package(CLI11 CONFIG REQUIRED)

posewire_library(CLI11::CLI11 client_bench client_load
  client_demo client_hitboxes client_import client_render client_scenario client_sdk client_starter client_text
  client_viewer core_compiler_graph core_messages_encoding core_messages_session core_runtime_bundle
  core_runtime_pose engine_archive engine wire)
target_compile_definitions(client_cli PUBLIC "POSEWIRE_VERSION=\"${PROJECT_VERSION}\"")

posewire_program(posewire client_cli)
# Parsing arguments takes no time, and optimising CLI11 takes a lot.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)
