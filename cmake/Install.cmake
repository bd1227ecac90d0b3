# What `cmake --install` lays out, and the target `installable`, which builds just that. Nothing in
# the result names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(posewire_data_dir "${CMAKE_INSTALL_DATADIR}/posewire")
set(posewire_proto_dir "${posewire_data_dir}/proto")
set(posewire_config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/posewire")

# The demo's files, and the same as a folder for `posewire-server --preload`.
set(built "${PROJECT_BINARY_DIR}/share/posewire")
add_custom_command(
  OUTPUT "${built}/preload/demo.graph.binpb"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${built}/demo"
  COMMAND posewire::cli demo "${built}/demo" --write-only > /dev/null
  COMMAND posewire::cli upload "${built}/demo/hero.glb" "${built}/demo/hero.yaml" --name demo
    --preload-dir "${built}/preload" > /dev/null
  DEPENDS posewire::cli
  COMMENT "Writing the demo's files"
  VERBATIM)
add_custom_target(installable ALL DEPENDS "${built}/preload/demo.graph.binpb")
add_dependencies(installable posewire posewire-server posewire_api posewire_embedded posewire_remote
  runtime_libraries)

# The component `runtime` is all that a server's machine or image needs.
install(TARGETS posewire posewire-server EXPORT posewire-targets COMPONENT runtime)
install(DIRECTORY "${built}/demo" "${built}/preload" DESTINATION "${posewire_data_dir}"
  COMPONENT runtime)
install(FILES LICENSE TYPE DOC COMPONENT runtime)
include(Notices)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
install(TARGETS posewire_sdk posewire_api posewire_embedded posewire_remote EXPORT posewire-targets
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/posewire TYPE INCLUDE)
install(DIRECTORY "${PROJECT_BINARY_DIR}/generated/posewire/v1"
  DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/posewire"
  FILES_MATCHING PATTERN "*.pb.h" PATTERN "*.grpc.pb.h" EXCLUDE)
install(DIRECTORY proto/posewire DESTINATION "${posewire_proto_dir}")
install(DIRECTORY examples DESTINATION "${posewire_data_dir}" USE_SOURCE_PERMISSIONS
  REGEX "/(build|node_modules|generated|__pycache__)$" EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(CODE "
  set(doc_dir [[${CMAKE_INSTALL_DOCDIR}]])
  set(data_dir [[${posewire_data_dir}]])
  set(include_dir [[${CMAKE_INSTALL_INCLUDEDIR}]])")
install(SCRIPT cmake/ManualLinks.cmake)

install(EXPORT posewire-targets NAMESPACE posewire:: DESTINATION "${posewire_config_dir}")
set(config "${PROJECT_BINARY_DIR}/package/posewire-config")
configure_package_config_file(cmake/posewire-config.cmake.in "${config}.cmake"
  INSTALL_DESTINATION "${posewire_config_dir}" PATH_VARS posewire_proto_dir)
write_basic_package_version_file("${config}-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${config}.cmake" "${config}-version.cmake" DESTINATION "${posewire_config_dir}")
