#include "core/graph/root_motion.h"

namespace posewire {

Motion BlendTravel(const CompiledGraph& graph, std::span<const Op> ops,
                   std::span<const SampleTravel> travels, std::vector<Motion>& scratch) {
  Motion total;
  if (travels.empty()) return total;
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
      double weight = op.kind() == OpKind::kBlend ? op.weight() : 0;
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
