// Turns a bone toward a target.

#include <algorithm>

#include "core/base/messages.h"
#include "core/math/portable.h"
#include "core/nodes/nodes.h"
#include "core/nodes/skeletal_control.h"

namespace posewire {
namespace {

// Arguments: alpha, target (3), greatest angle in degrees.
class LookAt final : public PoseControl {
 public:
  LookAt(int bone, const Vec3& axis) : bone_(bone), axis_(axis) {}

  // Works in the parent's space, where the answer is exact under any scale above the bone.
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(bone_)) return;
    const std::optional<Affine> to_parent = Inverse(pose.ParentMatrix(bone_));
    if (!to_parent) return;
    const Transform local = pose.Local(bone_);
    const Vec3 from = Rotate(local.rotation, NormalizedOr(axis_ * local.scale, axis_));
    const Vec3 to = NormalizedOr(
        TransformPoint(*to_parent, VectorArgument(arguments, 1)) - local.position, from);

    const Vec3 normal = Cross(from, to);
    const double limit = std::clamp<double>(arguments[4], 0, 180) * kRadiansPerDegree;
    const double angle = std::min(Atan2(Length(normal), Dot(from, to)), limit);
    const Vec3 axis = Length(normal) > 1e-9 ? normal / Length(normal) : Perpendicular(from);
    pose.SetRotation(bone_, AboutAxis(axis, angle * arguments[0]) * local.rotation);
  }

 private:
  int bone_;
  Vec3 axis_;
};

Vec3 ForwardAtRest(const Skeleton& skeleton, int bone) {
  constexpr Vec3 kForward{0, 0, 1};
  const Affine to_bone = Inverse(ModelMatrix(skeleton, skeleton.rest, bone)).value_or(Affine{});
  return NormalizedOr(TransformDirection(to_bone, kForward), kForward);
}

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::LookAtNode& message, NodeBuilder& builder) {
  auto node = std::make_unique<SkeletalControl>(message, builder);
  CheckTargetSpace(message.space(), builder);
  node->AddVector("target", builder.Vector("target", message.target(), std::nullopt),
                  SkeletalControl::Meaning::kPoint, message.space(), builder);
  node->AddNumber("max_angle", builder.Number("max_angle", message.max_angle(), 180), builder);
  const Vec3 axis = NormalizedOr(ToVec3(message.axis()), {});
  if (builder.Check(CheckVector("axis", message.axis())) && message.has_axis() && axis == Vec3{}) {
    builder.Fail("axis", "must not be zero");
  }
  if (const std::optional<int> bone = builder.Bone("bone", message.bone())) {
    const Skeleton& skeleton = builder.graph().rig().skeleton();
    node->Bind(
        std::make_unique<LookAt>(*bone, message.has_axis() ? axis : ForwardAtRest(skeleton, *bone)),
        *bone, {}, builder);
  }
  return node;
}

}  // namespace posewire
