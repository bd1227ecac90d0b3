// tinygltf is compiled here rather than linked, because Debian's Draco library exports another
// version of it under the same names, and whichever was loaded first would win.
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
