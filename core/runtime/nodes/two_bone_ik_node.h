// Bends a limb so that its end reaches a target.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/geometry/two_bone_solver.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, target (3), and with a pole, the pole (3).
struct TwoBoneIkNode final : SkeletalControl {
  // Works in the space above the limb, where the answer is exact under any scale above it.
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(end_bone)) return;
    const std::optional<Affine> to_parent = Inverse(pose.ParentMatrix(upper_bone));
    if (!to_parent) return;
    const Transform upper = pose.Local(upper_bone);
    const Transform middle = pose.Local(middle_bone);
    const Transform end = pose.Local(end_bone);
    const Limb limb{ToAffine(upper), middle.position,
                    TransformDirection(ToAffine(middle), end.position), rest_hinge};
    if (Length(TransformDirection(limb.frame, limb.upper)) < 1e-9 ||
        Length(TransformDirection(limb.frame, limb.lower)) < 1e-9) {
      return;
    }

    const auto from_upper = [&](int first) {
      return TransformPoint(*to_parent, VectorArgument(arguments, first)) - upper.position;
    };
    const LimbTurns turns =
        SolveLimb(limb, from_upper(1), has_pole ? std::optional(from_upper(4)) : std::nullopt);
    const Quat upper_rotation = Slerp({}, turns.whole, arguments[0]) * upper.rotation;
    const Quat middle_rotation = Slerp({}, turns.lower, arguments[0]) * middle.rotation;
    pose.SetRotation(upper_bone, upper_rotation);
    pose.SetRotation(middle_bone, middle_rotation);
    if (keep_end_rotation) {
      const auto above_end = [&](const Quat& first, const Quat& second) {
        return InheritedRotation(first, upper.scale) * InheritedRotation(second, middle.scale);
      };
      pose.SetRotation(end_bone, Inverse(above_end(upper_rotation, middle_rotation)) *
                                     above_end(upper.rotation, middle.rotation) * end.rotation);
    }
  }

  int end_bone = 0;
  int middle_bone = 0;
  int upper_bone = 0;
  bool has_pole = false;
  bool keep_end_rotation = false;
  Vec3 rest_hinge;  // In the upper bone's space.

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), end_bone, middle_bone, upper_bone, has_pole,
                  keep_end_rotation, rest_hinge)
};

}  // namespace posewire
