find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
posewire_library(server_limits server_recovery spdlog::spdlog prometheus-cpp::pull
  nlohmann_json::nlohmann_json)
