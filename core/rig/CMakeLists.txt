posewire_library(core_base core_clip)
