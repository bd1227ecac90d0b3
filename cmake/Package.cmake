# The .deb that `cpack` makes: all that `cmake --install` gives, under /usr.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Posewire authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "skeletal animation for game servers, over gRPC")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
Posewire holds animation graphs per session, and tells a game server where
every limb is, or was when a shot was fired. This package has the server, the
command line with its viewer, the protos, the C++ SDK and examples.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only the SDK needs these, so a server's machine can leave them out.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libabsl-dev, libprotobuf-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++")
# Whatever the umask of the one who builds it.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
