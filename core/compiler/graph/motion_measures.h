// What the update needs to know of the root motion of packed clips.
#pragma once

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Once clips are packed: gives each clip its velocity, each warp window its progress, and each
// player of a sync group with root motion its distance from one marker to the next.
void MeasureRootMotion(CompiledGraph& graph);

}  // namespace posewire
