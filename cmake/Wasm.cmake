# A toolchain file: builds the runtime as WebAssembly with SIMD, and tests it under Node.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -fno-exceptions -flto")
# With the stack first in memory, an overflow traps.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,stack-size=1048576,--stack-first")
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings --experimental-wasi-unstable-preview1
  "${CMAKE_CURRENT_LIST_DIR}/../tests/determinism/player/run_wasi.mjs")
set(POSEWIRE_ONE_SIMD_SET ON CACHE BOOL "")

# Only LLVM 19's own archiver can index its bitcode, and the linker needs no index.
foreach(language C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "ar qcS <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()
