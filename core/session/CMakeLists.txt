posewire_library(core_compile core_query absl::flat_hash_map)
