posewire_library(core_base absl::inlined_vector Threads::Threads)
