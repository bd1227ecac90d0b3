find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd)
find_program(NODE NAMES node nodejs REQUIRED)
find_program(NPM npm REQUIRED)

# The page's libraries are installed in the build tree, exactly as the lock file has them.
set(manifests "${PROJECT_SOURCE_DIR}/package.json" "${PROJECT_SOURCE_DIR}/package-lock.json")
set(installed "${CMAKE_CURRENT_BINARY_DIR}/npm.stamp")
add_custom_command(
  OUTPUT "${installed}"
  COMMAND "${CMAKE_COMMAND}" -E copy ${manifests} .
  COMMAND "${NPM}" ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
    --no-update-notifier --loglevel=error
  COMMAND "${CMAKE_COMMAND}" -E touch "${installed}"
  DEPENDS ${manifests}
  COMMENT "Installing the viewer's libraries with npm"
  VERBATIM)

# The page is compiled into the program, so that it needs no file at run time.
file(GLOB_RECURSE page CONFIGURE_DEPENDS page/*)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/page_files.cc")
add_custom_command(
  OUTPUT "${embedded}" viewer-licenses.txt
  COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/page/bundle.mjs"
  DEPENDS "${installed}" ${page}
  COMMENT "Bundling the viewer's page"
  VERBATIM)

posewire_library(OpenSSL::Crypto PkgConfig::microhttpd client_hitboxes client_import
  client_scenario client_sdk client_text core_compiler_nodes core_messages_session core_runtime_bundle
  engine_archive)
target_sources(client_viewer PRIVATE "${embedded}")
posewire_compile_alone("${embedded}")
