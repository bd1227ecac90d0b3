posewire_library(core_encoding core_history absl::function_ref)
