posewire_library(core_math)
