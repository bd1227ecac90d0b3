// The C and C++ libraries print before they abort, which would make the module import these three
// functions of WASI. Defined here they are not imported, and an abort traps at once.
#include <stdint.h>

#pragma clang diagnostic ignored "-Wunused-parameter"

#define WASI(name) __imported_wasi_snapshot_preview1_##name

int32_t WASI(fd_close)(int32_t file) { __builtin_trap(); }
int32_t WASI(fd_seek)(int32_t file, int64_t by, int32_t from, int32_t out) { __builtin_trap(); }
int32_t WASI(fd_write)(int32_t file, int32_t parts, int32_t size, int32_t out) { __builtin_trap(); }
