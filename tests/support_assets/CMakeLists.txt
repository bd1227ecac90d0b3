posewire_library(absl::strings)
