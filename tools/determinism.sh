# shellcheck shell=bash
# Shows that another compiler and other platforms give the checked-in hashes. `./dev test` shows
# it for g++ on each instruction set of this CPU.

determinism_with_clang() {
  need_build_packages
  need_packages clang-19
  say "The scenario's hash with clang"
  configure build-clang -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
  build_in build-clang tests_determinism tests_determinism_player long_scenario_log
  build-clang/tests/bin/tests_determinism
  build-clang/tests/bin/tests_determinism_player build/tests/long_scenario.log
  # Both compilers must write the same bundles.
  cmp {build,build-clang}/tests/long_scenario.log
}

# check_runtime FOLDER TOOLCHAIN [CMAKE OPTION...]: builds the runtime alone, and runs its tests.
check_runtime() {
  local folder=$1 toolchain=$2
  shift 2
  configure "$folder" --toolchain "cmake/$toolchain.cmake" -DPOSEWIRE_RUNTIME_ONLY=ON \
    "-DPOSEWIRE_SCENARIO_LOG=$PWD/build/tests/long_scenario.log" "$@"
  build_in "$folder" all
  ctest --test-dir "$folder" --verbose --no-tests=error
}

determinism_on_arm() {
  local libraries=$POSEWIRE_CACHE/highway-arm64
  need_packages g++-aarch64-linux-gnu qemu-user
  unpack_packages "$libraries" arm64 libhwy-dev libhwy1
  say "The runtime on ARM NEON, under qemu"
  check_runtime build-arm64 Arm64 "-DCMAKE_PREFIX_PATH=$libraries/usr"
}

determinism_in_webassembly() {
  need_packages clang-19 lld-19 wasi-libc libc++-19-dev-wasm32 libc++abi-19-dev-wasm32 \
    libclang-rt-19-dev-wasm32
  say "The runtime in WebAssembly, under Node"
  check_runtime build-wasm Wasm
}

determinism_on_windows() {
  need_packages g++-mingw-w64-x86-64-posix wine wine64
  say "The runtime as a Windows program, under Wine"
  check_runtime build-windows Windows
  WINEPREFIX=$PWD/build-windows/wine wineserver --wait
}

determinism() {
  build long_scenario_log
  determinism_with_clang
  determinism_on_arm
  determinism_in_webassembly
  determinism_on_windows
}
