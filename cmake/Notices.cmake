# Installs the licences of the libraries whose code is compiled into the programs and the SDK. Even
# a shared library's headers leave some there, so every library of the build counts.

set(notices "${CMAKE_INSTALL_DOCDIR}/third-party")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tools/packages.txt)
file(STRINGS tools/packages.txt packages REGEX "^[^#]+-(dev|proto)$")
# Only tests use these.
list(FILTER packages EXCLUDE REGEX "^lib(curl|gmock|gtest)")
# It comes with spdlog.
list(APPEND packages libfmt-dev)
# Debian's notices are not those of conda-forge's builds. tools/image_root.sh adds these.
if(EXISTS "${absl_DIR}/../../../conda-meta")
  set(packages)
endif()
foreach(package IN LISTS packages)
  # Debian keeps them here. On another system they are for its packager to add.
  install(FILES "/usr/share/doc/${package}/copyright" DESTINATION "${notices}" RENAME "${package}"
    COMPONENT runtime OPTIONAL)
endforeach()

install(FILES cmake/copyright TYPE DOC COMPONENT runtime)
install(FILES "${PROJECT_BINARY_DIR}/client/viewer/viewer-licenses.txt" DESTINATION "${notices}"
  RENAME viewer COMPONENT runtime)
