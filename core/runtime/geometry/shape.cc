// The tests that have a closed form in the shape's own space.
#include "core/runtime/geometry/shape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace posewire {
namespace {

// Where a ray enters a shape from outside, in the shape's own space. The normal has any length.
struct RayEntry {
  double distance = 0;
  Vec3 normal;
};

// The ray's `direction` has any length here, and distances are in multiples of it.
std::optional<RayEntry> EnterBall(const Vec3& origin, const Vec3& direction, double radius) {
  const double squared_speed = Dot(direction, direction);
  if (!(squared_speed > 0)) return std::nullopt;
  // Working back from the closest approach keeps a distant origin from swamping the radius.
  const double closest = -Dot(origin, direction) / squared_speed;
  const Vec3 miss = origin + direction * closest;
  const double depth = radius * radius - Dot(miss, miss);
  if (closest < 0 || depth < 0) return std::nullopt;
  const double half_chord = std::sqrt(depth / squared_speed);
  return RayEntry{closest - half_chord, miss - direction * half_chord};
}

std::optional<RayEntry> EnterCapsule(const Shape& shape, const Vec3& origin,
                                     const Vec3& direction) {
  const Vec3 axis = NormalizedOr(shape.extent, {});
  const Vec3 across = origin - axis * Dot(origin, axis);
  double height = Dot(origin, axis);
  // From outside the endless cylinder, the height at which the ray enters it says what is hit.
  if (Length(across) > shape.radius) {
    const auto side = EnterBall(across, direction - axis * Dot(direction, axis), shape.radius);
    if (!side) return std::nullopt;
    height += side->distance * Dot(direction, axis);
    if (std::abs(height) <= Length(shape.extent)) return side;
  } else if (std::abs(height) <= Length(shape.extent)) {
    return RayEntry{0, across};  // On the surface, to within rounding.
  }
  return EnterBall(height < 0 ? origin + shape.extent : origin - shape.extent, direction,
                   shape.radius);
}

std::optional<RayEntry> EnterBox(const Vec3& half, const Vec3& origin, const Vec3& direction) {
  RayEntry entry{-std::numeric_limits<double>::infinity(), {}};
  double exit = std::numeric_limits<double>::infinity();
  for (double Vec3::* const axis : std::array{&Vec3::x, &Vec3::y, &Vec3::z}) {
    if (direction.*axis == 0) {
      if (std::abs(origin.*axis) > half.*axis) return std::nullopt;
      continue;
    }
    const double side = direction.*axis > 0 ? -1 : 1;
    const double near = (side * half.*axis - origin.*axis) / direction.*axis;
    exit = std::min(exit, (-side * half.*axis - origin.*axis) / direction.*axis);
    if (near > entry.distance) {
      entry = {near, {}};
      entry.normal.*axis = side;
    }
  }
  if (entry.distance > exit || exit < 0) return std::nullopt;
  return entry;
}

std::optional<RayEntry> Enter(const Shape& shape, const Vec3& origin, const Vec3& direction) {
  if (shape.kind == Shape::Kind::kBox) return EnterBox(shape.extent, origin, direction);
  if (shape.kind == Shape::Kind::kCapsule) return EnterCapsule(shape, origin, direction);
  return EnterBall(origin, direction, shape.radius);
}

bool Contains(const Shape& shape, const Vec3& p) {
  const Vec3& e = shape.extent;
  if (shape.kind == Shape::Kind::kBox) {
    return std::abs(p.x) <= e.x && std::abs(p.y) <= e.y && std::abs(p.z) <= e.z;
  }
  if (shape.kind == Shape::Kind::kCapsule) return DistanceToSegment(p, {-e, e}) <= shape.radius;
  return Length(p) <= shape.radius;
}

}  // namespace

double BoundingRadius(const Shape& shape) {
  return (shape.kind == Shape::Kind::kSphere ? 0 : Length(shape.extent)) +
         (shape.kind == Shape::Kind::kBox ? 0 : shape.radius);
}

std::optional<Contact> Raycast(const PlacedShape& target, const Vec3& origin, const Vec3& direction,
                               double max_distance) {
  const std::optional<Affine> inverse = Inverse(target.transform);
  if (!inverse) return std::nullopt;
  const Vec3 own_origin = TransformDirection(*inverse, origin - target.transform.position);
  if (Contains(target.shape, own_origin)) return Contact{0, origin, Vec3{} - direction};

  const auto entry = Enter(target.shape, own_origin, TransformDirection(*inverse, direction));
  if (!entry || !std::isfinite(entry->distance)) return std::nullopt;
  const double distance = std::max(0.0, entry->distance);
  if (distance > max_distance) return std::nullopt;
  // Normals go by the transpose of the inverse.
  const Vec3 normal{Dot(inverse->x, entry->normal), Dot(inverse->y, entry->normal),
                    Dot(inverse->z, entry->normal)};
  return Contact{distance, origin + direction * distance, NormalizedOr(normal, -direction)};
}

double DistanceToSegment(const Vec3& point, const Segment& segment) {
  const Vec3 edge = segment.b - segment.a;
  const Vec3 offset = point - segment.a;
  const double squared_length = Dot(edge, edge);
  const double along =
      squared_length > 0 ? std::clamp(Dot(offset, edge) / squared_length, 0.0, 1.0) : 0;
  return Length(offset - edge * along);
}

}  // namespace posewire
