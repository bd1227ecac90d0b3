posewire_library(core_compile core_query proto_state absl::flat_hash_map)
