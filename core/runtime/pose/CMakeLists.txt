option(POSEWIRE_ONE_SIMD_SET
  "Use the instruction set of the compiler's flags, instead of choosing one as the program starts" OFF)

posewire_library(core_runtime_clip)
posewire_compile_alone(kernels.cc)
posewire_use_portable_headers(core_runtime_pose hwy)
if(POSEWIRE_ONE_SIMD_SET)
  target_compile_definitions(core_runtime_pose PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()
