// Bends a limb so that its end reaches a target.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/nodes/ik_chain.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, target (3), with a pole the pole (3), and to match one, a rotation (4).
struct TwoBoneIkNode final : SkeletalControl {
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(chain.end_bone) || (target_bone && !pose.Has(*target_bone))) return;
    Vec3 target = VectorArgument(arguments, 1);
    if (target_bone) target = TransformPoint(pose.Matrix(*target_bone) * ToAffine(socket), target);
    const double alpha = arguments[0];
    chain.Reach(target, has_pole ? std::optional(VectorArgument(arguments, 4)) : std::nullopt,
                alpha, keep_end_rotation, pose);
    if (!match_rotation) return;

    Quat wanted = RotationArgument(arguments, has_pole ? 7 : 4);
    if (target_bone) {
      const Transform local = pose.Local(*target_bone);
      wanted = pose.ParentRotation(*target_bone) * InheritedRotation(local.rotation, local.scale) *
               socket.rotation * wanted;
    }
    const int end = chain.end_bone;
    pose.SetRotation(
        end, Slerp(pose.Local(end).rotation, Inverse(pose.ParentRotation(end)) * wanted, alpha));
  }

  IkChain chain;
  bool has_pole = false;
  bool keep_end_rotation = false;
  bool match_rotation = false;
  std::optional<int> target_bone;
  Transform socket;  // The target's space, within that bone's.

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), chain, has_pole, keep_end_rotation,
                  match_rotation, target_bone, socket)
};

}  // namespace posewire
