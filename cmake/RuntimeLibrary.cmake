# The C API as a shared and a static library, with its header, CMake package and pkg-config file.
# They are the install component `library`. Include it after the folders of core/runtime are added.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" core/runtime/*/CMakeLists.txt)
set(objects)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  string(REPLACE "/" "_" target "${folder}")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Calls within the runtime can then be inlined as they are in a program.
  target_compile_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
  list(APPEND objects "$<TARGET_OBJECTS:${target}>")
endforeach()

add_library(posewire_runtime_static STATIC ${objects})
# A C program's linker does not add these.
target_link_libraries(posewire_runtime_static INTERFACE "$<INSTALL_INTERFACE:stdc++;m>")
set(libraries posewire_runtime_static)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries AND NOT POSEWIRE_SANITIZE)
  add_library(posewire_runtime SHARED ${objects})
  set(exports "${PROJECT_BINARY_DIR}/package/runtime-exports.map")
  file(CONFIGURE OUTPUT "${exports}" CONTENT "{ global: pw_*; local: *; };\n")
  target_link_options(posewire_runtime PRIVATE "LINKER:--version-script=${exports}"
    "LINKER:--no-undefined" $<$<PLATFORM_ID:Windows>:-static>)
  # The name's number rises only if a program that was built against an earlier header would break.
  set_target_properties(posewire_runtime PROPERTIES SOVERSION 1)
  if(WIN32)
    set_target_properties(posewire_runtime PROPERTIES PREFIX "")
  endif()
  list(APPEND libraries posewire_runtime)
endif()

foreach(library IN LISTS libraries)
  string(REPLACE "posewire_" "" name "${library}")
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME posewire_runtime
    LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  add_library(posewire::${name} ALIAS ${library})
endforeach()
add_custom_target(runtime_libraries)
add_dependencies(runtime_libraries ${libraries})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package "${PROJECT_BINARY_DIR}/package/posewire-runtime")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/posewire-runtime")
install(TARGETS ${libraries} EXPORT posewire-runtime-config
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES include/posewire/runtime.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/posewire")
install(EXPORT posewire-runtime-config NAMESPACE posewire:: DESTINATION "${package_dir}")
write_basic_package_version_file("${package}-config-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${package}-config-version.cmake" DESTINATION "${package_dir}")

# Relative to the file itself, so that the installation can be moved.
file(RELATIVE_PATH include_from_package
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(CONFIGURE OUTPUT "${package}.pc" @ONLY CONTENT [[
Name: posewire-runtime
Description: Posewire's animation runtime, as a C library
Version: @PROJECT_VERSION@
Cflags: -I${pcfiledir}/@include_from_package@
Libs: -L${pcfiledir}/.. -lposewire_runtime
Libs.private: -lstdc++ -lm
]])
install(FILES "${package}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
