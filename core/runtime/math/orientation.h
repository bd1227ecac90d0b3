// The rotation of a chain of transforms, some of which may mirror.
#pragma once

#include "core/runtime/math/transform.h"

namespace posewire {

// A mirror across X, if `mirrored`, and then a rotation. Every mix of negative scales has this
// form.
struct Orientation {
  Quat rotation;
  bool mirrored = false;
};

inline Orientation OrientationOf(const Transform& t) {
  const bool flips_y = t.scale.y < 0;
  const bool flips_z = t.scale.z < 0;
  // The half turn that makes the Y and Z scales positive.
  Quat turn;
  if (flips_y) turn = flips_z ? Quat{1, 0, 0, 0} : Quat{0, 0, 1, 0};
  if (flips_z && !flips_y) turn = {0, 1, 0, 0};
  return {t.rotation * turn, (t.scale.x < 0) != (flips_y != flips_z)};
}

// `child` followed by `parent`.
inline Orientation operator*(const Orientation& parent, const Orientation& child) {
  const Quat& q = child.rotation;
  return {parent.rotation * (parent.mirrored ? Quat{q.x, -q.y, -q.z, q.w} : q),
          parent.mirrored != child.mirrored};
}

}  // namespace posewire
