// Matchers for numbers, vectors and rotations. Header only, so any test may include it.
#pragma once

#include <cmath>
#include <ostream>

#include "core/runtime/math/portable.h"
#include "core/runtime/math/quat.h"
#include "gmock/gmock.h"

namespace posewire {

inline void PrintTo(const Vec3& v, std::ostream* out) {
  *out << "[" << v.x << ", " << v.y << ", " << v.z << "]";
}
inline void PrintTo(const Quat& q, std::ostream* out) {
  *out << "[" << q.x << ", " << q.y << ", " << q.z << ", " << q.w << "]";
}

namespace test {

// The angle of the turn from one unit quaternion to another.
inline double DegreesBetween(const Quat& a, const Quat& b) {
  const Quat turn = a * Inverse(b);
  return 2 * std::atan2(Length({turn.x, turn.y, turn.z}), std::abs(turn.w)) / kRadiansPerDegree;
}

// A turn about a unit axis.
inline Quat Turn(const Vec3& axis, double degrees) {
  const Vec3 v = axis * std::sin(degrees * kRadiansPerDegree / 2);
  return {v.x, v.y, v.z, std::cos(degrees * kRadiansPerDegree / 2)};
}

inline constexpr Vec3 kX{1, 0, 0};
inline constexpr Vec3 kY{0, 1, 0};
inline constexpr Vec3 kZ{0, 0, 1};

MATCHER_P2(IsWithinDistance, expected, tolerance, "") {
  *result_listener << "off by " << Length(arg - expected);
  return Length(arg - expected) <= tolerance;
}

MATCHER_P2(IsWithinDegrees, expected, tolerance, "") {
  *result_listener << "off by " << DegreesBetween(arg, expected) << " degrees";
  return DegreesBetween(arg, expected) <= tolerance && std::abs(Dot(arg, arg) - 1) < 1e-3;
}

// The defaults allow for the 16-bit keys of packed clips.
inline testing::Matcher<double> IsAbout(double expected, double tolerance = 1e-3) {
  return testing::DoubleNear(expected, tolerance);
}
inline testing::Matcher<Vec3> IsNear(const Vec3& expected, double tolerance = 1e-3) {
  return IsWithinDistance(expected, tolerance);
}
inline testing::Matcher<Quat> IsRotation(const Quat& expected, double degrees = 0.1) {
  return IsWithinDegrees(expected, degrees);
}

}  // namespace test
}  // namespace posewire
