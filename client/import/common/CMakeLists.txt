posewire_library(core_rig)
