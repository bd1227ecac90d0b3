find_package(ZLIB REQUIRED)

posewire_library(client_import_common ZLIB::ZLIB)
