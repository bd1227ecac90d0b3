// Blends the travel of a recipe's samples as the recipe blends their bones.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// The travel of one sample.
struct SampleTravel {
  PoseId sample = 0;
  int motion_bone = 0;
  RootMotion motion;
};

// The travel of the last of `ops`. `overlays` are the blends that leave it whole, in rising order.
// `scratch` is reused between calls.
RootMotion BlendTravel(const CompiledGraph& graph, std::span<const Op> ops,
                       std::span<const SampleTravel> travels, std::span<const PoseId> overlays,
                       std::vector<RootMotion>& scratch);

}  // namespace posewire
