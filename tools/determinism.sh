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
  need_packages g++-aarch64-linux-gnu qemu-user
  say "The runtime on ARM NEON, under qemu"
  check_runtime build-arm64 Arm64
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
  say "The C example with the Windows DLL"
  local prefix=${scratch:?}/windows
  cmake --install build-windows --component library --prefix "$prefix" >/dev/null
  x86_64-w64-mingw32-gcc-posix -std=c99 -I "$prefix/include" examples/c/main.c \
    -L "$prefix/lib" -lposewire_runtime -o "$prefix/bin/example.exe"
  cc -std=c99 -I include examples/c/main.c build/lib/libposewire_runtime.a -lstdc++ -lm \
    -o "$scratch/example"
  posewire bundle build/share/posewire/demo/hero.{glb,yaml} --out "$scratch/hero.pwb"
  WINEDEBUG=-all WINEPREFIX=$PWD/build-windows/wine wine "$prefix/bin/example.exe" \
    "$scratch/hero.pwb" | tr -d '\r' | tee "$scratch/windows-hits"
  "$scratch/example" "$scratch/hero.pwb" | cmp - "$scratch/windows-hits"
  WINEPREFIX=$PWD/build-windows/wine wineserver --wait
}

determinism() {
  build long_scenario_log installable
  determinism_with_clang
  determinism_on_arm
  determinism_in_webassembly
  determinism_on_windows
}
