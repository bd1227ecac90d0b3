find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(uriparser CONFIG REQUIRED)

posewire_library(client_import_common draco::draco meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json uriparser::uriparser)
