option(POSEWIRE_ONE_SIMD_SET
  "Use the instruction set of the compiler's flags, which needs Highway's headers and no library" OFF)

posewire_library(core_runtime_clip)
posewire_compile_alone(kernels.cc)
if(POSEWIRE_ONE_SIMD_SET)
  posewire_use_portable_headers(core_runtime_pose hwy)
  target_compile_definitions(core_runtime_pose PRIVATE HWY_COMPILE_ONLY_STATIC)
else()
  find_package(hwy CONFIG REQUIRED)
  target_link_libraries(core_runtime_pose PUBLIC hwy::hwy)
endif()
