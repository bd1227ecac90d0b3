find_package(hwy CONFIG REQUIRED)

posewire_library(core_clip hwy::hwy)
posewire_compile_alone(kernels.cc)
