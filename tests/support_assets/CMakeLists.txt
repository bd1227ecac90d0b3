find_package(ZLIB REQUIRED)

posewire_library(absl::strings ZLIB::ZLIB)
posewire_leave_unfuzzed(tests_support_assets)
