#include "client/import/fbx/euler.h"

#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

constexpr std::array kEulerComponents = {&Vec3::x, &Vec3::y, &Vec3::z};
constexpr std::array<Vec3, 3> kEulerAxes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

}  // namespace

EulerOrder EulerOrderOf(double rotation_order) {
  constexpr std::array<EulerOrder, 6> kOrders = {
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  const bool known = rotation_order >= 0 && rotation_order < kOrders.size();
  return known ? kOrders[static_cast<size_t>(rotation_order)] : kXyzOrder;
}

Quat FromEuler(const Vec3& degrees, const EulerOrder& order) {
  Quat rotation;
  for (const int axis : order) {
    const double angle = degrees.*kEulerComponents[axis] * kRadiansPerDegree;
    if (angle != 0) rotation = AboutAxis(kEulerAxes[axis], angle) * rotation;
  }
  return rotation;
}

Vec3 ToEuler(const Quat& rotation, const EulerOrder& order) {
  const auto [first, middle, last] = order;
  const Vec3& a = kEulerAxes[first];
  const Vec3& b = kEulerAxes[middle];
  const Vec3& c = kEulerAxes[last];
  // The first turn leaves its own axis alone, so that axis' image shows the other two.
  const Vec3 image = Rotate(rotation, a);
  const double last_angle = Atan2(Dot(image, Cross(c, a)), Dot(image, a));
  const double middle_angle = Atan2(Dot(image, Cross(b, a)), Length(Across(image, c)));
  // The first is what is left, which stays exact in gimbal lock.
  const Quat left = Inverse(AboutAxis(c, last_angle) * AboutAxis(b, middle_angle)) * rotation;
  const Vec3 turned = Rotate(left, b);
  const double first_angle = Atan2(Dot(turned, Cross(a, b)), Dot(turned, b));
  return (a * first_angle + b * middle_angle + c * last_angle) / kRadiansPerDegree;
}

}  // namespace posewire
