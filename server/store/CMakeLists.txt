find_package(SQLite3 3.35 REQUIRED)  # For RETURNING.
find_package(SQLiteCpp CONFIG REQUIRED)
find_package(uriparser CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET GLOBAL hiredis)

posewire_library(common SQLiteCpp SQLite::SQLite3 PkgConfig::hiredis Threads::Threads
  OpenSSL::SSL uriparser::uriparser)

set(script "")
foreach(part redis_common.lua redis_library.lua redis_sessions.lua redis_main.lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
  file(READ ${part} text)
  string(APPEND script "${text}")
endforeach()
set(generated "${PROJECT_BINARY_DIR}/generated")
file(CONFIGURE OUTPUT "${generated}/redis_store_script.h" @ONLY CONTENT
  "#pragma once\ninline constexpr char kRedisStoreScript[] = R\"lua(@script@)lua\";\n")
