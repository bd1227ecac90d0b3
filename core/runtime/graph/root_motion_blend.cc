#include "core/runtime/graph/root_motion_blend.h"

#include <algorithm>

namespace posewire {

RootMotion BlendTravel(const CompiledGraph& graph, std::span<const Op> ops,
                       std::span<const SampleTravel> travels, std::span<const PoseId> overlays,
                       std::vector<RootMotion>& scratch) {
  RootMotion total;
  // Masks weigh each bone differently, so clips that travel on different bones blend apart.
  for (int bone = 0; bone < static_cast<int>(graph.motion_slots.size()); ++bone) {
    scratch.assign(ops.size(), {});
    for (const SampleTravel& travel : travels) {
      if (travel.motion_bone == bone && travel.sample < ops.size()) {
        scratch[travel.sample] = travel.motion;
      }
    }
    for (size_t i = 0; i < ops.size(); ++i) {
      const Op& op = ops[i];
      if (op.inputs() == 0) continue;
      if (op.kind() == OpKind::kControl) {
        scratch[i] =
            graph.poses.controls[op.subject()]->Travel(ArgumentsOf(ops, i), scratch[op.a()]);
        continue;
      }
      const bool blends = op.kind() == OpKind::kBlend && !std::ranges::binary_search(overlays, i);
      double weight = blends ? op.weight() : 0;
      if (op.kind() == OpKind::kMask) {
        weight = op.weight() * graph.poses.masks[op.subject()].WeightAt(graph.motion_slots[bone]);
      }
      scratch[i] = weight > 0 ? Blend(scratch[op.a()], scratch[op.b()], weight) : scratch[op.a()];
    }
    total = total * scratch.back();
  }
  return total;
}

}  // namespace posewire
