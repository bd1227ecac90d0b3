// The bounds by which hit queries pass over characters and hitboxes.
#pragma once

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Once the clips are packed.
void MeasureHitboxes(CompiledGraph& graph);

}  // namespace posewire
