// Compiles what a graph says about the character's body: LODs, hitboxes and sockets.
#pragma once

#include "core/compiler/graph/problems.h"
#include "core/compiler/graph/symbols.h"
#include "core/runtime/graph/compiled_graph.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

void CompileBody(const v1::Graph& message, const Skeleton& skeleton, Symbols& symbols,
                 CompiledGraph& graph, Problems& problems);

}  // namespace posewire
