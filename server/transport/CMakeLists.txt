posewire_library(server_limits wire)
