// A limb of two bones that a control can bend.
#pragma once

#include <optional>

#include "core/runtime/fields.h"
#include "core/runtime/pose/control.h"

namespace posewire {

struct IkChain {
  // Turns the upper and middle bones `alpha` of the way to where the end is on the target. The
  // points are in model space. The pose must have the end bone.
  void Reach(const Vec3& target, const std::optional<Vec3>& pole, double alpha,
             bool keep_end_rotation, PoseEditor& pose) const;

  int upper_bone = 0;
  int middle_bone = 0;
  int end_bone = 0;
  Vec3 rest_hinge;  // In the upper bone's space.

  POSEWIRE_FIELDS(upper_bone, middle_bone, end_bone, rest_hinge)
};

}  // namespace posewire
