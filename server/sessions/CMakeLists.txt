posewire_library(core_base Threads::Threads)
