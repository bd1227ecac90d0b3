// Convex shapes under any affine transform, and the tests that hit queries make against them.
// Everything here is pure, allocates nothing, and gives the same bits everywhere.
#pragma once

#include <cstdint>
#include <optional>

#include "core/runtime/fields.h"
#include "core/runtime/math/transform.h"

namespace posewire {

// A shape about its own origin.
struct Shape {
  enum class Kind : uint8_t { kSphere, kCapsule, kBox };

  Kind kind = Kind::kSphere;
  // A capsule runs from -extent to extent; for a box these are its half extents.
  Vec3 extent;
  // Of a sphere or a capsule.
  double radius = 0;

  POSEWIRE_FIELDS(kind, extent, radius)
};

// The distance from the shape's origin to its farthest point.
double BoundingRadius(const Shape& shape);

// A shape in the world. `transform` may scale unevenly, shear and mirror. If it flattens space, the
// shape has no volume and nothing hits it.
struct PlacedShape {
  Shape shape;
  Affine transform;
};

// Where a test met a shape, in world space and metres.
struct Contact {
  double distance = 0;
  // On the shape's surface, or the test's own point if that starts inside.
  Vec3 point;
  // Unit, out of the shape. If the test's point starts inside: the reverse of its direction, or +Y
  // if it has none.
  Vec3 normal;
};

// The first point of the shape along a ray, at 0 if it starts inside. `direction` has unit length;
// `max_distance` is inclusive, and may be infinite.
std::optional<Contact> Raycast(const PlacedShape& target, const Vec3& origin, const Vec3& direction,
                               double max_distance);

// The same for a moving sphere; the distance is how far its centre travels.
std::optional<Contact> SweepSphere(const PlacedShape& target, const Vec3& origin,
                                   const Vec3& direction, double radius, double max_distance);

// The shape's nearest point to `center`, if it is within `radius`.
std::optional<Contact> OverlapSphere(const PlacedShape& target, const Vec3& center, double radius);

struct Segment {
  Vec3 a;
  Vec3 b;
};

struct SegmentContact {
  // How far through the motion the first touch comes, from 0 to 1.
  double fraction = 0;
  // Its distance is along the segment, from `a`.
  Contact contact;
};

// The first touch of a capsule of `radius` (which may be 0) whose ends move in straight lines from
// `from` to `to`. Nothing tunnels, however thin the shape or long the motion.
std::optional<SegmentContact> SweepSegment(const PlacedShape& target, const Segment& from,
                                           const Segment& to, double radius);

// The distance from a point to the nearest point of a segment.
double DistanceToSegment(const Vec3& point, const Segment& segment);

}  // namespace posewire
