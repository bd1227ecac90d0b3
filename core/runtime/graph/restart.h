// Which nodes start over when a state is entered.
#pragma once

#include <vector>

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Gives `restarts` an item for each node, which is not 0 for those that restart: the state's own,
// and those behind the saved poses that it uses. A saved pose that anything else used in the
// previous step carries on, and so does a node outside the state that feeds something else which
// was playing.
void FindRestarts(const Character& character, int machine, NodeRange state,
                  std::vector<uint8_t>& restarts);

}  // namespace posewire
