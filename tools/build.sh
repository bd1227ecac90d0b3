# shellcheck shell=bash
# Configures and builds with CMake and Ninja.

# configure FOLDER [CMAKE OPTION...]: does nothing once the folder is configured for these libraries.
configure() {
  local folder=$1 stamp=$1/conda-prefix
  shift
  [[ ! -f $folder/build.ninja || $(cat "$stamp" 2>/dev/null) != "${conda_prefix?}" ]] || return 0
  cmake --fresh -S . -B "$folder" -G Ninja --log-level=WARNING \
    ${conda_prefix:+-Wno-author "-DCMAKE_PREFIX_PATH=$conda_prefix"} "$@"
  echo "$conda_prefix" >"$stamp"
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
  configure "${build_dir:?}"
  build_in "$build_dir" "$@"
  PATH=$PWD/$build_dir/bin:$PATH
}

# The programs, and all else that `cmake --install` takes.
build_programs() { build installable; }

run_tests() {
  local left_out=()
  need_build_packages
  need_services
  if [[ -z $conda_prefix ]]; then
    need_example_packages
    need_compatibility_packages
  fi
  if ! have haproxy; then
    say "Leaving out the tests that need HAProxy, which is not installed"
    left_out=(--exclude-regex 'Proxy|Replicas|Run.SurvivesAKillARolling')
  fi
  build all
  ctest --test-dir "$build_dir" --parallel "$(cores)" --output-on-failure --no-tests=error \
    --progress "${left_out[@]}" "$@"
}
