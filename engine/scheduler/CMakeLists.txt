posewire_library(common absl::inlined_vector)
