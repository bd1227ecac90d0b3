find_package(ZLIB REQUIRED)
posewire_library(core_messages_session proto_archive engine_library engine_scheduler ZLIB::ZLIB)
target_compile_definitions(engine_archive PRIVATE POSEWIRE_VERSION="${PROJECT_VERSION}")
