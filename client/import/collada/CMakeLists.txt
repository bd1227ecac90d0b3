find_package(pugixml CONFIG REQUIRED)

posewire_library(client_import_common pugixml::pugixml)
