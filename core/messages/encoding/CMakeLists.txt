posewire_library(core_base)
