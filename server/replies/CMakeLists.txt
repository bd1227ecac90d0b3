posewire_library(common wire)
