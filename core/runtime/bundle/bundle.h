// A compiled graph as bytes, which any build of the runtime loads without compiling anything.
#pragma once

#include <string>
#include <string_view>

#include "core/runtime/base/error.h"
#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Rises in each release that changes the fields of anything in a compiled graph.
inline constexpr uint32_t kBundleLayout = 1;

// The same graph gives the same bytes on every platform.
std::string WriteBundle(const CompiledGraph& graph);

// Refuses a bundle that is cut off, damaged, or of another layout or behaviour version. A checksum
// finds accidents and not forgery, so a bundle must be trusted as the program that loads it is.
Result<GraphHandle> LoadBundle(std::string_view bytes);

}  // namespace posewire
