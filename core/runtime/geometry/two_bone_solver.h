// Finds the turns that take a limb of two bones to a target.
#pragma once

#include <optional>

#include "core/runtime/math/transform.h"

namespace posewire {

// A limb in its upper bone's own space, where the middle joint turns rigidly under any scale.
struct Limb {
  Affine frame;     // From there to the space above the limb.
  Vec3 upper;       // From the upper joint to the middle one.
  Vec3 lower;       // From there to the end.
  Vec3 rest_hinge;  // The axis that it bends about if it is straight.
};

// The lower bone turns about the limb's hinge, in the upper bone's space. Then the whole limb
// turns, in the space above it.
struct LimbTurns {
  Quat lower;
  Quat whole;
};

// Neither bone has zero length. The points are seen from the upper joint, in the space above the
// limb.
LimbTurns SolveLimb(const Limb& limb, const Vec3& target, const std::optional<Vec3>& pole);

}  // namespace posewire
