// Joins built nodes into a graph, and checks what depends on its shape.
#pragma once

#include "core/compiler/graph/draft.h"
#include "core/compiler/graph/problems.h"

namespace posewire {

// Finds every input, refuses cycles, orders the nodes that the output depends on and prunes the
// rest, checks that whole and additive poses do not mix, and binds masks' checks.
void LinkNodes(const Draft& draft, CompiledGraph& graph, Problems& problems);

}  // namespace posewire
