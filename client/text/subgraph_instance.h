// Copies a subgraph's nodes for one use, with its arguments filled in and its ids made unique.
#pragma once

#include <map>
#include <string>

#include "client/text/parse.h"
#include "client/text/syntax_tree.h"

namespace posewire::text {

using Arguments = std::map<std::string, SyntaxRef, std::less<>>;

// What all the uses in one graph share.
struct Expansion {
  Parsed& parsed;
  size_t size = 0;       // Of all that has been copied, as SyntaxNode::size counts.
  bool stopped = false;  // It has passed a limit, which has been said.
  // For a word that one subgraph gives another, which is the id of one of its nodes and may also be
  // the name of a clip: what it becomes where a node is meant.
  std::map<SyntaxRef, std::string> node_ids;
  // For the id of a use that is its own subgraph's output: what goes before its nodes' ids.
  std::map<SyntaxRef, std::string> prefixes;
};

// The list of nodes. The output gets `id`, and the others `id/` before their own. `subgraph` has
// been checked, and `arguments` has all of its own.
SyntaxRef InstantiateSubgraph(const SyntaxNode& subgraph, const SyntaxRef& id,
                              const Arguments& arguments, Expansion& expansion);

}  // namespace posewire::text
