find_package(nlohmann_json CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)

posewire_library(client_unicode core_base nlohmann_json::nlohmann_json yaml-cpp)
