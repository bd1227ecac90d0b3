posewire_library(core_graph absl::inlined_vector)
