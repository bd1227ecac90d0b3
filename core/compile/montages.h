// Compiles a graph's montages.
#pragma once

#include "core/compile/clip_library.h"
#include "core/compile/draft.h"
#include "core/compile/symbols.h"

namespace posewire {

// Needs the nodes to be built.
void CompileMontages(const v1::Graph& message, const Draft& draft, ClipLibrary& clips,
                     Symbols& symbols, CompiledGraph& graph, Problems& problems);

}  // namespace posewire
