# Makes a wrong dependency fail the build. Every header is found from the project's root, so the
# compiler alone would let a folder include what it does not link.

# The project's folders, relative to its root, of the given targets and all that they link.
function(posewire_linked_folders result)
  set(pending ${ARGN})
  set(seen)
  set(folders)
  while(pending)
    list(POP_FRONT pending target)
    if(NOT TARGET "${target}" OR target IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(imported ${target} IMPORTED)
    if(imported)
      continue()
    endif()
    get_target_property(folder ${target} SOURCE_DIR)
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${folder}")
    list(APPEND folders "${folder}")
    get_property(private TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(public TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND pending ${private} ${public})
  endwhile()
  list(REMOVE_DUPLICATES folders)
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# Has each folder's includes checked before it is compiled. Call it after every folder is added.
function(posewire_check_layers)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/layers")
  get_directory_property(paths SUBDIRECTORIES)
  foreach(path IN LISTS paths)
    get_directory_property(targets DIRECTORY "${path}" BUILDSYSTEM_TARGETS)
    file(GLOB files CONFIGURE_DEPENDS "${path}/*.cc" "${path}/*.h")
    if(NOT targets OR NOT files)
      continue()
    endif()
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${path}")
    string(REPLACE "/" "_" name "${folder}")
    posewire_linked_folders(linked ${targets})
    set(stamp "${PROJECT_BINARY_DIR}/layers/${name}")
    add_custom_command(
      OUTPUT "${stamp}"
      COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFOLDER=${folder}"
        "-DLINKED=${linked}" -P "${script}"
      COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
      DEPENDS "${script}" ${files}
      COMMENT "Checking the includes of ${folder}"
      VERBATIM)
    add_custom_target(includes_of_${name} DEPENDS "${stamp}")
    foreach(target IN LISTS targets)
      add_dependencies(${target} includes_of_${name})
    endforeach()
  endforeach()
endfunction()
