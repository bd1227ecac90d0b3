// Vectors in double precision, for all work outside the pose kernels.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/runtime/fields.h"

namespace posewire {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;

  POSEWIRE_FIELDS(x, y, z)
};

inline constexpr Vec3 kUnitScale{1, 1, 1};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& v) { return {-v.x, -v.y, -v.z}; }
inline Vec3 operator*(const Vec3& v, double s) { return {v.x * s, v.y * s, v.z * s}; }
inline Vec3 operator/(const Vec3& v, double s) { return {v.x / s, v.y / s, v.z / s}; }

// Component by component.
inline Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec3 Min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 Max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

inline double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// The part of `v` at right angles to the unit vector `axis`.
inline Vec3 Across(const Vec3& v, const Vec3& axis) { return v - axis * Dot(v, axis); }

inline double Length(const Vec3& v) { return std::sqrt(Dot(v, v)); }
inline double LargestMagnitude(const Vec3& v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

// The unit vector along `v`, or `fallback` if it has no direction.
inline Vec3 NormalizedOr(const Vec3& v, const Vec3& fallback) {
  const double length = Length(v);
  return length > 1e-150 && std::isfinite(length) ? v / length : fallback;
}

inline double Lerp(double a, double b, double t) { return a + (b - a) * t; }
inline Vec3 Lerp(const Vec3& a, const Vec3& b, double t) { return a + (b - a) * t; }

}  // namespace posewire
