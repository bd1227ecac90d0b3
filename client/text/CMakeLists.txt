find_package(yaml-cpp CONFIG REQUIRED)

posewire_library(client_unicode core_base yaml-cpp)
