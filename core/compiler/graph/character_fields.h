// The parts of a character's state that belong to no node's own code.
#pragma once

#include <string>

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Those that every graph has. It comes first.
void AddCharacterFields(CompiledGraph& graph);

// For a node, or with no id for the whole pose. Returns its index in the graph.
int AddInertia(const std::string& node, CompiledGraph& graph);

// Returns the index of the target with that name, which is added if new.
int UseWarpTarget(const std::string& name, CompiledGraph& graph);

}  // namespace posewire
