// Replaces each `subgraph` node of a graph file by the nodes that it stands for.
#pragma once

#include "client/text/parse.h"
#include "client/text/syntax_tree.h"

namespace posewire::text {

// The graph's map without `subgraphs`. Every value keeps the place where it was written, so an
// error in an argument points to that argument. Errors are added to `parsed`.
SyntaxRef WithSubgraphsExpanded(const SyntaxRef& graph, Parsed& parsed);

}  // namespace posewire::text
