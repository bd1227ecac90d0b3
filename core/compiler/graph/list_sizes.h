// Refuses a graph whose nodes are too large to build, before any is built.
#pragma once

#include "absl/status/status.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

// Bounds each list inside a node, such as masks, transitions or rules, and their items in all.
absl::Status CheckListSizes(const v1::Graph& graph);

}  // namespace posewire
