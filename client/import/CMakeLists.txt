find_package(TinyGLTF CONFIG REQUIRED)
find_package(assimp CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

posewire_library(core_base TinyGLTF::TinyGLTF assimp::assimp meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json)
