# shellcheck shell=bash
# Runs ordinary tests under clang's sanitizers.

need_sanitizers() {
  need_build_packages
  need_packages clang-19 libclang-rt-19-dev llvm-19
}

# The build with ASan and UBSan, which the fuzz targets share.
configure_fuzz_build() {
  need_sanitizers
  configure build-fuzz -DPOSEWIRE_FUZZ=ON -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
}

# run_sanitized FOLDER TARGET...: builds and runs those test programs.
run_sanitized() {
  local folder=$1 target
  shift
  build_in "$folder" "$@"
  for target in "$@"; do
    say "$target, from $folder"
    "$folder/tests/bin/$target" --gtest_brief
  done
}

# Debian's gRPC is not built for TSan, so these are the threaded tests that do without it.
sanitize_threads() {
  need_sanitizers
  # A build type without flags of its own does not optimise, which is the quickest to compile.
  configure build-threads -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-DNDEBUG -DPOSEWIRE_SANITIZE=thread
  export TSAN_OPTIONS="halt_on_error=1 suppressions=$PWD/tools/tsan-suppressions.txt ${TSAN_OPTIONS:-}"
  run_sanitized build-threads tests_engine_scheduler tests_engine_sessions tests_engine_watch \
    tests_server_recovery
  # These have every use that the core makes of threads, with every kind of node.
  GTEST_FILTER='*NoThreadCount*:*LaterSave*:SharedCommands.*' \
    run_sanitized build-threads tests_core_invariants
}

sanitize_memory() {
  local folder targets=()
  configure_fuzz_build
  for folder in tests/core/*/; do targets+=("tests_core_$(basename "$folder")"); done
  UBSAN_OPTIONS="print_stacktrace=1 ${UBSAN_OPTIONS:-}" run_sanitized build-fuzz "${targets[@]}"
}

# sanitize [memory|threads]
sanitize() {
  case ${1:-} in
    memory | threads) "sanitize_$1" ;;
    '')
      sanitize_memory
      sanitize_threads
      ;;
    *) fail "no sanitizer \"$1\"; there are: memory threads" ;;
  esac
}
