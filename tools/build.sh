# shellcheck shell=bash
# Configures and builds with CMake and Ninja.

# configure FOLDER [CMAKE OPTION...]: does nothing once the folder is configured.
configure() {
  local folder=$1
  shift
  [[ -f $folder/build.ninja ]] || cmake -S . -B "$folder" -G Ninja --log-level=WARNING "$@"
}

# build_in FOLDER TARGET...
build_in() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}" --target "$@"
}

# Builds targets in build/, with whatever set-up that takes.
build() {
  need_build_packages
  configure build
  build_in build "$@"
}

# The programs, and all else that `cmake --install` takes.
build_programs() { build installable; }
