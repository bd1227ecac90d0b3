// The travel of a character.
#pragma once

#include <cstdint>

#include "core/runtime/fields.h"
#include "core/runtime/math/quat.h"

namespace posewire {

// A turn about Y and then a move.
struct RootMotion {
  double x = 0;
  double z = 0;
  // The sine and cosine of half the turn.
  double sine = 0;
  double cosine = 1;
  double y = 0;

  Vec3 translation() const { return {x, y, z}; }
  Quat rotation() const { return {0, sine, 0, cosine}; }

  POSEWIRE_FIELDS(x, z, sine, cosine, y)
};

// `first`, and then `second` in the frame that `first` arrives at.
inline RootMotion operator*(const RootMotion& first, const RootMotion& second) {
  const double full_cosine = 1 - 2 * first.sine * first.sine;
  const double full_sine = 2 * first.sine * first.cosine;
  return {first.x + full_cosine * second.x + full_sine * second.z,
          first.z + full_cosine * second.z - full_sine * second.x,
          first.sine * second.cosine + first.cosine * second.sine,
          first.cosine * second.cosine - first.sine * second.sine, first.y + second.y};
}

inline RootMotion Inverse(const RootMotion& m) {
  return RootMotion{0, 0, -m.sine, m.cosine} * RootMotion{.x = -m.x, .z = -m.z, .y = -m.y};
}

// As a character of that scale makes it.
inline RootMotion Enlarged(const RootMotion& m, double scale) {
  return {m.x * scale, m.z * scale, m.sine, m.cosine, m.y * scale};
}

// With a turn of unit length, or none if it has no length.
inline RootMotion WithUnitTurn(const RootMotion& m) {
  if (m.sine == 0) return {m.x, m.z, 0, 1, m.y};
  const double length = std::sqrt(m.sine * m.sine + m.cosine * m.cosine);
  if (length < 1e-9) return {m.x, m.z, 0, 1, m.y};
  return {m.x, m.z, m.sine / length, m.cosine / length, m.y};
}

// Mixes as a bone's transform does.
inline RootMotion Blend(const RootMotion& a, const RootMotion& b, double t) {
  const double side = a.sine * b.sine + a.cosine * b.cosine < 0 ? -1 : 1;
  return WithUnitTurn(RootMotion{Lerp(a.x, b.x, t), Lerp(a.z, b.z, t),
                                 Lerp(a.sine, b.sine * side, t), Lerp(a.cosine, b.cosine * side, t),
                                 Lerp(a.y, b.y, t)});
}

// The motion made `count` times in a row.
inline RootMotion Repeated(RootMotion motion, int64_t count) {
  RootMotion result;
  for (; count > 0; count /= 2) {
    if (count % 2 == 1) result = result * motion;
    motion = WithUnitTurn(motion * motion);
  }
  return result;
}

}  // namespace posewire
