# A toolchain file: builds the runtime for 64-bit Windows with MinGW, and tests it under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# Highway's SSE4. MinGW's g++ does not align the stack for wider vectors.
set(CMAKE_CXX_FLAGS_INIT "-msse4.2 -maes -mpclmul")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR env WINEDEBUG=-all "WINEPREFIX=${CMAKE_BINARY_DIR}/wine" wine)
set(POSEWIRE_ONE_SIMD_SET ON CACHE BOOL "")
