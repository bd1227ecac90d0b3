// Compiles what a graph says about the character's body: LODs, hitboxes and sockets.
#pragma once

#include "core/compile/problems.h"
#include "core/graph/compiled_graph.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

void CompileBody(const v1::Graph& message, CompiledGraph& graph, Problems& problems);

}  // namespace posewire
