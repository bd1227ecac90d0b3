find_package(spdlog CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
posewire_library(server_engine spdlog::spdlog prometheus-cpp::pull)
