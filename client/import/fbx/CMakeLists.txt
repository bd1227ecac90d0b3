find_package(ZLIB REQUIRED)

posewire_library(client_import_assimp ZLIB::ZLIB)
