// Builds the node `look_at`.
#include "core/base/messages.h"
#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::LookAtNode& message, NodeBuilder& builder, LookAtNode& node) {
  ControlBuilder control(message, builder, node);
  control.CheckTargetSpace(message.space());
  control.AddPoint("target", message.target(), message.space());
  control.AddNumber("max_angle", message.max_angle(), 180);
  const Vec3 axis = NormalizedOr(ToVec3(message.axis()), {});
  if (builder.Check(CheckVector("axis", message.axis())) && message.has_axis() && axis == Vec3{}) {
    builder.Fail("axis", "must not be zero");
  }
  const std::optional<int> bone = builder.Bone("bone", message.bone());
  if (!bone) return;

  const Skeleton& skeleton = builder.rig().skeleton();
  const Affine to_bone = Inverse(ModelMatrix(skeleton, skeleton.rest, *bone)).value_or(Affine{});
  const Vec3 ahead = NormalizedOr(to_bone.z, {0, 0, 1});
  const Vec3 above = NormalizedOr(to_bone.y, {0, 1, 0});
  node.bone = *bone;
  node.forward_axis = message.has_axis() ? axis : ahead;
  // A bone that looks straight up at rest is as one that has pitched there from +Z.
  const Vec3 up = Across(above, node.forward_axis);
  node.up_axis = Length(up) > 1e-3 ? up : ahead * -Dot(node.forward_axis, above);
  control.Bind(*bone, {});
}

}  // namespace posewire
