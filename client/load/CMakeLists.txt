posewire_library(
  client_bench client_demo client_hitboxes client_import client_scenario client_sdk Threads::Threads)
