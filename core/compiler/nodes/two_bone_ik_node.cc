// Builds the node `two_bone_ik`.
#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {
namespace {

// In the upper bone's space. A straight limb gets some axis across it.
Vec3 HingeAxis(const Transform& middle, const Transform& end) {
  const Vec3 first = NormalizedOr(middle.position, {0, 1, 0});
  const Vec3 hinge =
      Cross(first, NormalizedOr(TransformDirection(ToAffine(middle), end.position), first));
  return Length(hinge) > 1e-3 ? hinge / Length(hinge) : Perpendicular(first);
}

}  // namespace

void BuildNode(const v1::TwoBoneIkNode& message, NodeBuilder& builder, TwoBoneIkNode& node) {
  ControlBuilder control(message, builder, node);
  control.CheckTargetSpace(message.space());
  control.AddPoint("target", message.target(), message.space());
  if (message.has_pole()) control.AddPoint("pole", message.pole(), message.space());
  const std::optional<int> end = builder.Bone("end_bone", message.end_bone());
  if (!end) return;
  const Skeleton& skeleton = builder.rig().skeleton();
  const int middle = skeleton.parents[*end];
  if (middle == kNoBone || skeleton.parents[middle] == kNoBone) {
    builder.Fail("end_bone",
                 Quoted(message.end_bone()) + " needs a parent and a grandparent to turn");
    return;
  }
  node.end_bone = *end;
  node.middle_bone = middle;
  node.upper_bone = skeleton.parents[middle];
  node.has_pole = message.has_pole();
  node.keep_end_rotation = message.keep_end_rotation();
  node.rest_hinge = HingeAxis(skeleton.rest[middle], skeleton.rest[*end]);
  control.Bind(*end, {.bones = {*end}});
}

}  // namespace posewire
