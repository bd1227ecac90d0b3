find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

posewire_library(core_math proto_core PkgConfig::utf8proc
  absl::function_ref absl::status absl::statusor absl::strings absl::str_format)
posewire_compile_alone(hash.cc)
