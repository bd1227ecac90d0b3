// Which nodes start over when a state is entered or an input is chosen. Both go by the weights of
// the previous step.
#pragma once

#include <set>

#include "tests/core/reference/naive_graph.h"

namespace posewire::naive {

// The state's nodes and those behind the cached poses that it uses, less those that carry on for
// the sake of something else.
std::set<Node*> RestartingWith(const Node& machine, int state);

// Restarts a node and those behind it, as far as any that had weight.
void RestartIdle(Node& node);

}  // namespace posewire::naive
