find_package(yaml-cpp CONFIG REQUIRED)

posewire_library(core_base yaml-cpp)
