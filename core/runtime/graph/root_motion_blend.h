// Blends the travel of a recipe's samples as the recipe blends their bones.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/graph/emitter.h"

namespace posewire {

// `emitter` has just written `ops`. `scratch` is reused between calls.
RootMotion BlendTravel(const CompiledGraph& graph, std::span<const Op> ops, const Emitter& emitter,
                       std::vector<RootMotion>& scratch);

}  // namespace posewire
