// Rotations in double precision.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/math/vec3.h"

namespace posewire {

struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  friend bool operator==(const Quat&, const Quat&) = default;

  POSEWIRE_FIELDS(x, y, z, w)
};

inline Quat operator+(const Quat& a, const Quat& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
inline Quat operator*(const Quat& q, double s) { return {q.x * s, q.y * s, q.z * s, q.w * s}; }
inline double Dot(const Quat& a, const Quat& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// The rotation `b` followed by `a`.
inline Quat operator*(const Quat& a, const Quat& b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

// Of a unit quaternion.
inline Quat Inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }

inline Vec3 Rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = Cross(axis, v) * 2;
  return v + twice * q.w + Cross(axis, twice);
}

// The identity if `q` has no length.
inline Quat Normalized(const Quat& q) {
  const double length = std::sqrt(Dot(q, q));
  if (!(length > 1e-150) || !std::isfinite(length)) return {};
  return {q.x / length, q.y / length, q.z / length, q.w / length};
}

// `q` or its negation, which is the same rotation: whichever is nearer to `reference`.
inline Quat AlignedWith(const Quat& q, const Quat& reference) {
  return Dot(q, reference) < 0 ? q * -1 : q;
}

// Normalised linear interpolation along the shorter arc.
inline Quat Nlerp(const Quat& a, const Quat& b, double t) {
  return Normalized(a * (1 - t) + AlignedWith(b, a) * t);
}

// Interpolation along the shorter arc at constant speed.
Quat Slerp(const Quat& a, const Quat& b, double t);

// `axis` has unit length.
Quat AboutAxis(const Vec3& axis, double radians);

// The shortest rotation from one unit vector to another. Opposite ones turn about Perpendicular().
Quat ShortestArc(const Vec3& from, const Vec3& to);

// Some unit vector at right angles to the unit vector `v`.
Vec3 Perpendicular(const Vec3& v);

}  // namespace posewire
