find_package(PkgConfig REQUIRED)
pkg_check_modules(websockets REQUIRED IMPORTED_TARGET GLOBAL libwebsockets)
posewire_library(engine_watch server_limits PkgConfig::websockets)
