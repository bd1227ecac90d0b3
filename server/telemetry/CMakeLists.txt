find_package(spdlog CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
posewire_library(server_engine server_limits spdlog::spdlog prometheus-cpp::pull)
