find_package(ZLIB REQUIRED)
posewire_library(core_session proto_archive server_library server_sessions ZLIB::ZLIB)
target_compile_definitions(server_archive PRIVATE POSEWIRE_VERSION="${PROJECT_VERSION}")
