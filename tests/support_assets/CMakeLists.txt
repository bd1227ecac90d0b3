posewire_library(absl::strings)
posewire_leave_unfuzzed(tests_support_assets)
