posewire_library(core_math proto_core absl::function_ref absl::status absl::statusor absl::strings absl::str_format)
posewire_compile_alone(hash.cc)
