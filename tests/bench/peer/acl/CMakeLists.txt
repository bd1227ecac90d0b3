# The benchmark against the Animation Compression Library. The project holds none of it: point these
# at checkouts of ACL and of its mathematics library, which are only headers.
set(POSEWIRE_ACL_DIR "" CACHE PATH "A checkout of ACL 2.1, for the clip benchmark")
set(POSEWIRE_RTM_DIR "${POSEWIRE_ACL_DIR}/external/rtm" CACHE PATH "A checkout of RTM 2.3")
if(NOT POSEWIRE_ACL_DIR)
  unset(POSEWIRE_RTM_DIR CACHE)
  return()
endif()

add_executable(acl-benchmark main.cc acl_clips.cc)
target_include_directories(acl-benchmark SYSTEM PRIVATE
  "${POSEWIRE_ACL_DIR}/includes" "${POSEWIRE_RTM_DIR}/includes")
posewire_compile_alone(acl_clips.cc)
set_source_files_properties(acl_clips.cc PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
target_link_libraries(acl-benchmark PRIVATE tests_bench_support)
