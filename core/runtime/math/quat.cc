#include "core/runtime/math/quat.h"

#include "core/runtime/math/portable.h"

namespace posewire {

Quat Slerp(const Quat& a, const Quat& b, double t) {
  const Quat near = AlignedWith(b, a);
  // Most controls act in full.
  if (t == 1) return Normalized(near);
  const double cosine = Dot(a, near);
  if (cosine > 1 - 1e-8) return Nlerp(a, near, t);
  const double angle = Atan2(std::sqrt(1 - cosine * cosine), cosine);
  return Normalized(a * Sin((1 - t) * angle) + near * Sin(t * angle));
}

Quat AboutAxis(const Vec3& axis, double radians) {
  const Vec3 v = axis * Sin(radians / 2);
  return {v.x, v.y, v.z, Cos(radians / 2)};
}

Quat ShortestArc(const Vec3& from, const Vec3& to) {
  const double w = 1 + Dot(from, to);
  const Vec3 axis = w > 1e-14 ? Cross(from, to) : Perpendicular(from);
  return Normalized({axis.x, axis.y, axis.z, w});
}

Vec3 Perpendicular(const Vec3& v) {
  const Vec3 other = std::abs(v.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  return NormalizedOr(other - v * Dot(v, other), {1, 0, 0});
}

}  // namespace posewire
