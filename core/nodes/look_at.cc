// Turns a bone toward a target.

#include <algorithm>

#include "core/base/messages.h"
#include "core/math/portable.h"
#include "core/nodes/nodes.h"
#include "core/nodes/skeletal_control.h"

namespace posewire {
namespace {

// The unit vector nearest to `to` that is at most `limit` radians from the unit vector `from`.
Vec3 WithinCone(const Vec3& from, const Vec3& to, double limit) {
  if (Dot(from, to) >= Cos(limit)) return to;
  return from * Cos(limit) + NormalizedOr(Across(to, from), Perpendicular(from)) * Sin(limit);
}

// Arguments: alpha, target (3), greatest angle in degrees.
class LookAt final : public PoseControl {
 public:
  // The axes are in the bone's own space.
  LookAt(int bone, const Vec3& forward, const Vec3& up) : bone_(bone), forward_(forward), up_(up) {}

  // Works in the parent's space, where the answer is exact under any scale above the bone.
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(bone_)) return;
    const std::optional<Affine> to_parent = Inverse(pose.ParentMatrix(bone_));
    if (!to_parent) return;
    const Transform local = pose.Local(bone_);
    const Vec3 forward = Rotate(local.rotation, NormalizedOr(forward_ * local.scale, forward_));
    const Vec3 up = NormalizedOr(Across(Rotate(local.rotation, up_ * local.scale), forward),
                                 Perpendicular(forward));
    const Vec3 left = Cross(up, forward);
    const Vec3 target = TransformPoint(*to_parent, VectorArgument(arguments, 1)) - local.position;
    const Vec3 aim = WithinCone(forward, NormalizedOr(target, forward),
                                std::clamp<double>(arguments[4], 0, 180) * kRadiansPerDegree);

    // Straight up or down, only rounding would decide the yaw.
    const double level = Length(Across(aim, up));
    const double yaw = level > 1e-6 ? Atan2(Dot(aim, left), Dot(aim, forward)) : 0;
    const double pitch = Atan2(Dot(aim, up), level);
    const double alpha = arguments[0];
    pose.SetRotation(bone_,
                     AboutAxis(up, yaw * alpha) * AboutAxis(-left, pitch * alpha) * local.rotation);
  }

 private:
  int bone_;
  Vec3 forward_;
  Vec3 up_;
};

// Without `axis`, the bone looks along the model's +Z at rest.
std::unique_ptr<LookAt> MakeLookAt(const Skeleton& skeleton, int bone, std::optional<Vec3> axis) {
  const Affine to_bone = Inverse(ModelMatrix(skeleton, skeleton.rest, bone)).value_or(Affine{});
  const Vec3 ahead = NormalizedOr(to_bone.z, {0, 0, 1});
  const Vec3 above = NormalizedOr(to_bone.y, {0, 1, 0});
  const Vec3 forward = axis.value_or(ahead);
  // A bone that looks straight up at rest is as one that has pitched there from +Z.
  const Vec3 up = Across(above, forward);
  return std::make_unique<LookAt>(bone, forward,
                                  Length(up) > 1e-3 ? up : ahead * -Dot(forward, above));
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
    node->Bind(MakeLookAt(skeleton, *bone, message.has_axis() ? std::optional(axis) : std::nullopt),
               *bone, {}, builder);
  }
  return node;
}

}  // namespace posewire
