find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

posewire_library(core_runtime_base proto_core PkgConfig::utf8proc
  absl::function_ref absl::status absl::statusor absl::strings absl::str_format)
