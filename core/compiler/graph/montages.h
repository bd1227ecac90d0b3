// Compiles a graph's montages.
#pragma once

#include "core/compiler/graph/clip_sets.h"
#include "core/compiler/graph/draft.h"
#include "core/compiler/graph/symbols.h"
#include "core/compiler/graph/used_clips.h"

namespace posewire {

// Needs the nodes to be built.
void CompileMontages(const v1::Graph& message, const Draft& draft, UsedClips& clips, ClipSets& sets,
                     Symbols& symbols, CompiledGraph& graph, Problems& problems);

}  // namespace posewire
