// The angle at which a limb of two bones has a given reach.
#pragma once

#include "core/runtime/math/vec3.h"

namespace posewire {

// With the middle joint bent by an angle a from 0 to pi, the limb's end is at
// `middle + straight * cos(a) + sideways * sin(a)`. Under uneven scale that is an ellipse.
struct Hinge {
  Vec3 EndAt(double cosine) const;

  // The cosine of the angle at which the end is `distance` from the origin, or comes nearest to
  // that. It lies between the angles of the longest and the shortest reach. `middle` is parallel to
  // `straight`, and neither is zero.
  double CosineFor(double distance) const;

  Vec3 middle;
  Vec3 straight;
  Vec3 sideways;
};

}  // namespace posewire
