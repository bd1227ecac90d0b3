// Builds the node `gradual_scale_joints`.
#include <algorithm>

#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/nodes.h"
#include "core/compiler/rig/keys.h"

namespace posewire {

void BuildNode(const v1::GradualScaleJointsNode& message, NodeBuilder& builder,
               GradualScaleJointsNode& node) {
  ControlBuilder control(message, builder, node);
  control.AddNumber("maximum_depth", message.maximum_depth(), -1);
  const std::optional<int> start = builder.Bone("chain_start", message.chain_start());
  absl::StatusOr<Curve> curve = LoadCurve(message.curve().keys());
  if (!builder.Check(curve.status(), "curve") || !start) return;
  node.curve = *std::move(curve);
  node.axes = {message.mask_x() ? 0.0 : 1.0, message.mask_y() ? 0.0 : 1.0,
               message.mask_z() ? 0.0 : 1.0};
  node.continuous = message.continuous_scale();
  const std::vector<int> depths = DepthsBelow(builder.rig().skeleton(), *start);
  node.bones_by_depth.resize(std::ranges::max(depths) + 1);
  for (int bone = 0; bone < std::ssize(depths); ++bone) {
    if (depths[bone] >= 0) node.bones_by_depth[depths[bone]].push_back(bone);
  }
  control.Bind(*start, {.own_scale = true});
}

}  // namespace posewire
