# shellcheck shell=bash
# Shows that another compiler and another CPU family give the checked-in hashes. `./dev test` shows
# it for g++ on each instruction set of this CPU.

determinism_with_clang() {
  need_build_packages
  need_packages clang-19
  say "The scenario's hash with clang"
  configure build-clang -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
  build_in build-clang tests_determinism
  build-clang/tests/bin/tests_determinism
}

determinism_on_arm() {
  local libraries=$POSEWIRE_CACHE/highway-arm64
  need_packages g++-aarch64-linux-gnu qemu-user
  unpack_packages "$libraries" arm64 libhwy-dev libhwy1
  say "The kernels' hash on ARM NEON, under qemu"
  configure build-arm64 --toolchain cmake/Arm64.cmake -DPOSEWIRE_KERNELS_ONLY=ON \
    "-DCMAKE_PREFIX_PATH=$libraries/usr"
  build_in build-arm64 all
  ctest --test-dir build-arm64 --verbose --no-tests=error
}

determinism() {
  determinism_with_clang
  determinism_on_arm
}
