find_package(assimp CONFIG REQUIRED)

posewire_library(client_import_common assimp::assimp)
