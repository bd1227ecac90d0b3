# -DPOSEWIRE_SANITIZE=address,undefined (or thread, or any other list that -fsanitize takes) builds
# everything with those checks. Use a build folder of its own.
set(POSEWIRE_SANITIZE "" CACHE STRING "A list for -fsanitize, such as address,undefined or thread")
if(NOT POSEWIRE_SANITIZE)
  return()
endif()

set(sanitizers "${POSEWIRE_SANITIZE}")
# g++ leaves this out of `undefined`, and such a cast gives different results on different CPUs.
if(sanitizers MATCHES "undefined")
  string(APPEND sanitizers ",float-cast-overflow")
endif()
# A finding ends the program, with a stack that names lines.
add_compile_options("-fsanitize=${sanitizers}" -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
add_link_options("-fsanitize=${sanitizers}")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
