# A script that fails if a file in ROOT/FOLDER includes a header from a target whose folder is not
# in the list LINKED, or if the folder reaches for something that its layer may not have.
cmake_minimum_required(VERSION 3.25)

string(JOIN "|" outside_world
  # Clocks.
  "chrono|ctime|time\\.h|absl/time/clock\\.h"
  # Threads.
  "thread|future|mutex|shared_mutex|condition_variable|semaphore|latch|barrier|stop_token"
  "pthread\\.h|absl/synchronization/.*"
  # Files.
  "filesystem|fstream|iostream|cstdio|stdio\\.h|fcntl\\.h|unistd\\.h|sys/.*|spdlog/.*"
  # Sockets and gRPC.
  "netdb\\.h|poll\\.h|arpa/.*|netinet/.*|grpc.*|.*\\.grpc\\.pb\\.h"
  # The layers above.
  "(common|wire|engine|server|client|tests)/.*")

# What each top-level folder may not link, even through others, and so may not include.
set(barred_to_common wire engine server client tests)
set(barred_to_wire engine server client tests)
set(barred_to_engine wire server client tests)
set(barred_to_server client tests)
set(barred_to_client server tests)
string(REGEX REPLACE "/.*" "" top "${FOLDER}")

set(directive "^[ \t]*#[ \t]*include[ \t]*[<\"]([^>\"]+)[>\"]")
set(faults)
foreach(linked IN LISTS LINKED)
  string(REGEX REPLACE "/.*" "" linked_top "${linked}")
  if(linked_top IN_LIST barred_to_${top})
    list(APPEND faults "${FOLDER} links ${linked}, but ${top}/ may use nothing in ${linked_top}/")
  endif()
endforeach()
file(GLOB files RELATIVE "${ROOT}" "${ROOT}/${FOLDER}/*.cc" "${ROOT}/${FOLDER}/*.h")
foreach(file IN LISTS files)
  file(STRINGS "${ROOT}/${file}" lines REGEX "${directive}")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "${directive}")
      continue()
    endif()
    cmake_path(SET header NORMALIZE "${CMAKE_MATCH_1}")
    cmake_path(GET header PARENT_PATH owner)
    if(file STREQUAL "core/runtime/base/text.cc" AND header STREQUAL "cstdio")
      # It formats a number, and opens nothing.
    elseif(FOLDER MATCHES "^core/" AND header MATCHES "^(${outside_world})$")
      list(APPEND faults "${file} includes ${header}, but core/ has no clock, threads, files, \
sockets or gRPC, and uses nothing above it")
    elseif(top MATCHES "^(common|engine)$"
        AND header MATCHES "^(grpc.*|.*\\.grpc\\.pb\\.h|sqlite3.*|SQLiteCpp/.*|hiredis.*)$")
      list(APPEND faults "${file} includes ${header}, but ${top}/ has no gRPC and no database")
    elseif(FOLDER MATCHES "^core/runtime/" AND header MATCHES "[./]"
           AND NOT header MATCHES "^(core/runtime/.*|hwy/.*|xxhash\\.h|node_kinds\\.h|posewire/runtime\\.h)$")
      list(APPEND faults "${file} includes ${header}, but core/runtime uses only the standard \
library, Highway and xxHash")
    elseif(header MATCHES "^\\.\\./")
      list(APPEND faults "${file} includes ${header}: name it from the project's root")
    elseif(owner AND EXISTS "${ROOT}/${owner}/CMakeLists.txt" AND NOT owner IN_LIST LINKED)
      string(REPLACE "/" "_" target "${owner}")
      list(APPEND faults
        "${file} includes ${header}, but ${FOLDER}/CMakeLists.txt does not link ${target}")
    endif()
  endforeach()
endforeach()

if(faults)
  list(JOIN faults "\n " report)
  message(FATAL_ERROR " ${report}")
endif()
