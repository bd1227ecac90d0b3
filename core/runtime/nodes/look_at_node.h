// Turns a bone toward a target.
#pragma once

#include <algorithm>

#include "core/runtime/fields.h"
#include "core/runtime/math/portable.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, target (3), greatest angle in degrees.
struct LookAtNode final : SkeletalControl {
  // Works in the parent's space, where the answer is exact under any scale above the bone.
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(bone)) return;
    const std::optional<Affine> to_parent = Inverse(pose.ParentMatrix(bone));
    if (!to_parent) return;
    const Transform local = pose.Local(bone);
    const Vec3 forward =
        Rotate(local.rotation, NormalizedOr(forward_axis * local.scale, forward_axis));
    const Vec3 up = NormalizedOr(Across(Rotate(local.rotation, up_axis * local.scale), forward),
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
    pose.SetRotation(bone,
                     AboutAxis(up, yaw * alpha) * AboutAxis(-left, pitch * alpha) * local.rotation);
  }

  int bone = 0;
  // In the bone's own space.
  Vec3 forward_axis;
  Vec3 up_axis;

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), bone, forward_axis, up_axis)

 private:
  // The unit vector nearest to `to` that is at most `limit` radians from the unit vector `from`.
  static Vec3 WithinCone(const Vec3& from, const Vec3& to, double limit) {
    if (Dot(from, to) >= Cos(limit)) return to;
    return from * Cos(limit) + NormalizedOr(Across(to, from), Perpendicular(from)) * Sin(limit);
  }
};

}  // namespace posewire
