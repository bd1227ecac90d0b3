// Transforms, composed as glTF's matrices are.
#pragma once

#include <optional>

#include "core/runtime/fields.h"
#include "core/runtime/math/quat.h"

namespace posewire {

// Scales, then rotates, then moves.
struct Transform {
  Vec3 position;
  Quat rotation;
  Vec3 scale = kUnitScale;

  POSEWIRE_FIELDS(position, rotation, scale)
};

// A 3 x 4 matrix, as the images of the three axes and of the origin.
struct Affine {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
  Vec3 position;

  POSEWIRE_FIELDS(x, y, z, position)
};

inline Affine ToAffine(const Transform& t) {
  return {Rotate(t.rotation, {t.scale.x, 0, 0}), Rotate(t.rotation, {0, t.scale.y, 0}),
          Rotate(t.rotation, {0, 0, t.scale.z}), t.position};
}

inline Vec3 TransformDirection(const Affine& m, const Vec3& v) {
  return m.x * v.x + m.y * v.y + m.z * v.z;
}
inline Vec3 TransformPoint(const Affine& m, const Vec3& p) {
  return TransformDirection(m, p) + m.position;
}

// `child` followed by `parent`.
inline Affine operator*(const Affine& parent, const Affine& child) {
  return {TransformDirection(parent, child.x), TransformDirection(parent, child.y),
          TransformDirection(parent, child.z), TransformPoint(parent, child.position)};
}

inline double Determinant(const Affine& m) { return Dot(m.x, Cross(m.y, m.z)); }

// Nothing if the matrix flattens space.
inline std::optional<Affine> Inverse(const Affine& m) {
  const double determinant = Determinant(m);
  if (!(std::abs(determinant) > 1e-60) || !std::isfinite(determinant)) return std::nullopt;
  const Vec3 a = Cross(m.y, m.z) / determinant;
  const Vec3 b = Cross(m.z, m.x) / determinant;
  const Vec3 c = Cross(m.x, m.y) / determinant;
  Affine inverse{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {}};
  inverse.position = -TransformDirection(inverse, m.position);
  return inverse;
}

// The rotation that does in the space under `frame` what `rotation` does outside it. Exact unless
// the frame scales unevenly.
inline Quat RotationUnder(const Affine& frame, const Quat& rotation) {
  const Vec3 axis{rotation.x, rotation.y, rotation.z};
  const Vec3 inside{Dot(NormalizedOr(frame.x, {1, 0, 0}), axis),
                    Dot(NormalizedOr(frame.y, {0, 1, 0}), axis),
                    Dot(NormalizedOr(frame.z, {0, 0, 1}), axis)};
  const double handedness = Determinant(frame) < 0 ? -1 : 1;  // A mirror reverses turns.
  return Normalized(
      Quat{inside.x * handedness, inside.y * handedness, inside.z * handedness, rotation.w});
}

// The rotation that a bone hands on to its children. A scale with one sign unlike the others is a
// half turn about that axis, apart from perhaps negating all of space, which commutes with any
// turn.
inline Quat InheritedRotation(const Quat& rotation, const Vec3& scale) {
  const bool x = scale.x < 0;
  const bool y = scale.y < 0;
  const bool z = scale.z < 0;
  if (x == y && y == z) return rotation;
  return rotation * Quat{y == z ? 1.0 : 0.0, x == z ? 1.0 : 0.0, x == y ? 1.0 : 0.0, 0};
}

// Per component, with the rotation normalised along the shorter arc.
inline Transform Blend(const Transform& a, const Transform& b, double t) {
  return {Lerp(a.position, b.position, t), Nlerp(a.rotation, b.rotation, t),
          Lerp(a.scale, b.scale, t)};
}

}  // namespace posewire
