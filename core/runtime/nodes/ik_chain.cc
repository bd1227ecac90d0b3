#include "core/runtime/nodes/ik_chain.h"

#include "core/runtime/geometry/two_bone_solver.h"

namespace posewire {

// Works in the space above the limb, where the answer is exact under any scale above it.
void IkChain::Reach(const Vec3& target, const std::optional<Vec3>& pole, double alpha,
                    bool keep_end_rotation, PoseEditor& pose) const {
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

  const auto from_upper = [&](const Vec3& point) {
    return TransformPoint(*to_parent, point) - upper.position;
  };
  const LimbTurns turns =
      SolveLimb(limb, from_upper(target), pole ? std::optional(from_upper(*pole)) : std::nullopt);
  const Quat upper_rotation = Slerp({}, turns.whole, alpha) * upper.rotation;
  const Quat middle_rotation = Slerp({}, turns.lower, alpha) * middle.rotation;
  pose.SetRotation(upper_bone, upper_rotation);
  pose.SetRotation(middle_bone, middle_rotation);
  if (!keep_end_rotation) return;
  const auto above_end = [&](const Quat& first, const Quat& second) {
    return InheritedRotation(first, upper.scale) * InheritedRotation(second, middle.scale);
  };
  pose.SetRotation(end_bone, Inverse(above_end(upper_rotation, middle_rotation)) *
                                 above_end(upper.rotation, middle.rotation) * end.rotation);
}

}  // namespace posewire
