posewire_library(core_base proto_service absl::base Threads::Threads)
