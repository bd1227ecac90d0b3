# -DPOSEWIRE_SANITIZE=address,undefined (or thread, or any other list that -fsanitize takes) builds
# everything with those checks. Use a build folder of its own.
set(POSEWIRE_SANITIZE "" CACHE STRING "A list for -fsanitize, such as address,undefined or thread")
if(POSEWIRE_FUZZ)
  set(POSEWIRE_SANITIZE address,undefined,fuzzer-no-link)
elseif(NOT POSEWIRE_SANITIZE)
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

if(POSEWIRE_FUZZ)
  # ASan cannot see an index that is past a container's size but within its memory.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # These halve the build's time. The checks left out are those made at every use of a pointer,
  # where ASan looks too.
  add_compile_options(-fsanitize-address-outline-instrumentation
    -fno-sanitize=alignment,function,null,object-size,pointer-overflow,vptr)
  # The kernels are one source for every instruction set.
  add_compile_definitions("HWY_BROKEN_TARGETS=(HWY_AVX3|HWY_AVX3_DL|HWY_SSE4)")
endif()
