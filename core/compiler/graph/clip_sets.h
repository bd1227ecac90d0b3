// The clips that a graph's sets play in place of others.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/compiler/graph/clip_catalog.h"
#include "core/compiler/graph/symbols.h"
#include "core/compiler/nodes/node_builder.h"

namespace posewire {

class ClipSets {
 public:
  // Compiles the graph's `clip_sets`.
  ClipSets(const v1::Graph& message, ClipCatalog& catalog, Symbols& symbols, CompiledGraph& graph,
           Problems& problems);

  // For a clip's name, in order of precedence. It notes that the graph plays the clip.
  std::span<const ClipReplacement> Of(const std::string& clip);

  // Once every node and montage is built.
  void WarnOfUnused();

 private:
  struct Replaced {
    std::vector<ClipReplacement> replacements;
    bool played = false;
  };

  ClipCatalog& catalog_;
  Problems& problems_;
  std::map<int, Replaced> replaced_;  // By the catalog's index.
};

}  // namespace posewire
