# posewire::posewire, the library that games link: client_sdk and every folder behind it as one
# archive, with only the public headers. Include it after those folders are added.

# Sorts an item of a link line, and all that it links in turn, into these global properties. Users
# come before what they use.
#   posewire_sdk_own       the project's targets
#   posewire_sdk_packages  targets of the packages whose headers a game needs anyway
#   posewire_sdk_private   any other library, as a path or a linker's option
function(posewire_sort_link_item item)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
  get_property(seen GLOBAL PROPERTY posewire_sdk_seen)
  # CMake brackets what another folder has added with "::@".
  if(item STREQUAL "" OR item MATCHES "^::@" OR item IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY posewire_sdk_seen "${item}")

  set(kind private)
  if(item MATCHES "^(absl|protobuf|Threads)::")
    set(kind packages)
  elseif(TARGET "${item}")
    get_property(links TARGET "${item}" PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(link IN LISTS links)
      posewire_sort_link_item("${link}")
    endforeach()
    get_target_property(type "${item}" TYPE)
    get_target_property(imported "${item}" IMPORTED)
    if(type STREQUAL "INTERFACE_LIBRARY")
      return()
    elseif(imported)
      get_target_property(item "${item}" LOCATION)
    else()
      set(kind own)
    endif()
  endif()
  get_property(used GLOBAL PROPERTY posewire_sdk_${kind})
  set_property(GLOBAL PROPERTY posewire_sdk_${kind} "${item}" ${used})
endfunction()

# Replaces each shared library's path by the one that programs load it under, such as libz.so.1 for
# libz.so. A game can link that without the library's development package.
function(posewire_use_sonames list)
  set(libraries)
  foreach(library IN LISTS ${list})
    if(library MATCHES "^-l(.+)")
      unset(path)
      find_library(path "${CMAKE_MATCH_1}" NO_CACHE)
      if(path)
        set(library "${path}")
      endif()
    endif()
    if(IS_ABSOLUTE "${library}" AND library MATCHES "\\.so[.0-9]*$")
      execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}" OUTPUT_VARIABLE facts ERROR_QUIET)
      if(facts MATCHES "SONAME +([^\n]+)")
        cmake_path(REPLACE_FILENAME library "${CMAKE_MATCH_1}")
      endif()
    endif()
    list(APPEND libraries "${library}")
  endforeach()
  set(${list} "${libraries}" PARENT_SCOPE)
endfunction()

posewire_sort_link_item(client_sdk)
foreach(kind own packages private)
  get_property(posewire_sdk_${kind} GLOBAL PROPERTY posewire_sdk_${kind})
endforeach()
posewire_use_sonames(posewire_sdk_private)

list(TRANSFORM posewire_sdk_own REPLACE "^.+$" "$<TARGET_OBJECTS:\\0>")
add_library(posewire_sdk STATIC ${posewire_sdk_own})
set_target_properties(posewire_sdk PROPERTIES
  OUTPUT_NAME posewire EXPORT_NAME posewire LINKER_LANGUAGE CXX
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_compile_features(posewire_sdk INTERFACE cxx_std_20)
target_include_directories(posewire_sdk INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_include_directories(posewire_sdk SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>")
# Once installed, posewire-config.cmake finds the private libraries on the game's machine.
target_link_libraries(posewire_sdk INTERFACE
  "$<BUILD_INTERFACE:${posewire_sdk_private}>" "$<INSTALL_INTERFACE:posewire::private_libraries>"
  ${posewire_sdk_packages})

set_target_properties(posewire PROPERTIES EXPORT_NAME cli)
set_target_properties(posewire-server PROPERTIES EXPORT_NAME server)
add_library(posewire::posewire ALIAS posewire_sdk)
add_executable(posewire::cli ALIAS posewire)
add_executable(posewire::server ALIAS posewire-server)
