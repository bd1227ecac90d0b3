# The libraries that games link, each a part of client/sdk and the folders behind it as one archive
# with only the public headers. Include it after those folders are added.

# Sorts an item of a link line, and all that it links in turn, into these lists of the caller. Users
# come before what they use.
#   own        the project's targets
#   libraries  the targets of packages whose headers a game needs anyway, and link items for others
function(posewire_sort_link_item item)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
  # CMake brackets what another folder has added with "::@".
  if(item STREQUAL "" OR item MATCHES "^::@" OR item IN_LIST seen)
    return()
  endif()
  list(APPEND seen "${item}")
  if(TARGET "${item}" AND NOT item MATCHES "^(absl|protobuf|Threads)::")
    get_property(links TARGET "${item}" PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(link IN LISTS links)
      posewire_sort_link_item("${link}")
    endforeach()
    get_target_property(type "${item}" TYPE)
    get_target_property(imported "${item}" IMPORTED)
    if(type STREQUAL "INTERFACE_LIBRARY")
      set(item "")
    elseif(imported)
      get_target_property(item "${item}" LOCATION)
    else()
      list(PREPEND own "${item}")
      set(item "")
    endif()
  endif()
  posewire_use_soname(item)
  list(PREPEND libraries ${item})
  return(PROPAGATE seen own libraries)
endfunction()

# Names a shared library as programs load it, such as libz.so.1 for libz.so. A game can link that
# without the library's development package.
function(posewire_use_soname variable)
  set(library "${${variable}}")
  if(library MATCHES "^-l(.+)")
    find_library(path "${CMAKE_MATCH_1}" NO_CACHE)
    set(library "${path}")
  endif()
  if(NOT IS_ABSOLUTE "${library}" OR NOT library MATCHES "\\.so[.0-9]*$")
    return()
  endif()
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}" OUTPUT_VARIABLE facts ERROR_QUIET)
  cmake_path(GET library PARENT_PATH folder)
  if(NOT facts MATCHES "SONAME +([^\n]+)")
    return()
  elseif(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    set(${variable} "-l:${CMAKE_MATCH_1}" PARENT_SCOPE)
  else()
    set(${variable} "${folder}/${CMAKE_MATCH_1}" PARENT_SCOPE)
  endif()
endfunction()

# Makes posewire::NAME from client/sdk/NAME. What posewire::api holds is left out of the others.
function(posewire_sdk_library name)
  set(seen "")
  set(own "")
  set(libraries "")
  posewire_sort_link_item(client_sdk_${name})
  if(name STREQUAL "api")
    set(posewire_api_folders ${own} PARENT_SCOPE)
  else()
    list(REMOVE_ITEM own ${posewire_api_folders})
    list(PREPEND libraries posewire_api)
  endif()
  list(TRANSFORM own REPLACE "^.+$" "$<TARGET_OBJECTS:\\0>")
  add_library(posewire_${name} STATIC ${own})
  set_target_properties(posewire_${name} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  target_link_libraries(posewire_${name} INTERFACE ${libraries})
  add_library(posewire::${name} ALIAS posewire_${name})
endfunction()

posewire_sdk_library(api)
posewire_sdk_library(embedded)
posewire_sdk_library(remote)
target_compile_features(posewire_api INTERFACE cxx_std_20)
target_include_directories(posewire_api INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_include_directories(posewire_api SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>")

add_library(posewire_sdk INTERFACE)
target_link_libraries(posewire_sdk INTERFACE posewire_embedded posewire_remote)
set_target_properties(posewire_sdk PROPERTIES EXPORT_NAME posewire)

set_target_properties(posewire PROPERTIES EXPORT_NAME cli)
set_target_properties(posewire-server PROPERTIES EXPORT_NAME server)
add_library(posewire::posewire ALIAS posewire_sdk)
add_executable(posewire::cli ALIAS posewire)
add_executable(posewire::server ALIAS posewire-server)
