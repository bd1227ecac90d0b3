// Travel over the ground.
#pragma once

#include <cstdint>

#include "core/math/quat.h"

namespace posewire {

// A turn about Y and then a move in the XZ plane.
struct Motion {
  double x = 0;
  double z = 0;
  // The sine and cosine of half the turn.
  double sine = 0;
  double cosine = 1;

  Vec3 translation() const { return {x, 0, z}; }
  Quat rotation() const { return {0, sine, 0, cosine}; }
};

// `first`, and then `second` in the frame that `first` arrives at.
inline Motion operator*(const Motion& first, const Motion& second) {
  const double full_cosine = 1 - 2 * first.sine * first.sine;
  const double full_sine = 2 * first.sine * first.cosine;
  return {first.x + full_cosine * second.x + full_sine * second.z,
          first.z + full_cosine * second.z - full_sine * second.x,
          first.sine * second.cosine + first.cosine * second.sine,
          first.cosine * second.cosine - first.sine * second.sine};
}

inline Motion Inverse(const Motion& m) {
  return Motion{0, 0, -m.sine, m.cosine} * Motion{-m.x, -m.z};
}

// With a turn of unit length, or none if it has no length.
inline Motion WithUnitTurn(const Motion& m) {
  if (m.sine == 0) return {m.x, m.z};
  const double length = std::sqrt(m.sine * m.sine + m.cosine * m.cosine);
  if (length < 1e-9) return {m.x, m.z};
  return {m.x, m.z, m.sine / length, m.cosine / length};
}

// Mixes as a bone's transform does.
inline Motion Blend(const Motion& a, const Motion& b, double t) {
  const double side = a.sine * b.sine + a.cosine * b.cosine < 0 ? -1 : 1;
  return WithUnitTurn(Motion{Lerp(a.x, b.x, t), Lerp(a.z, b.z, t), Lerp(a.sine, b.sine * side, t),
                             Lerp(a.cosine, b.cosine * side, t)});
}

// The motion made `count` times in a row.
inline Motion Repeated(Motion motion, int64_t count) {
  Motion result;
  for (; count > 0; count /= 2) {
    if (count % 2 == 1) result = result * motion;
    motion = WithUnitTurn(motion * motion);
  }
  return result;
}

}  // namespace posewire
