#include "core/runtime/geometry/convex_body.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/runtime/geometry/simplex.h"

namespace posewire {
namespace {

constexpr int kMaxSearchSteps = 128;

// The search stops when its bounds on the distance agree to this share of the body's size. A point
// on a curved surface is then known to about the square root of it.
constexpr double kSearchTolerance = 1e-14;

// Metres by which a shape may be out of round and count as round. Poses are floats, so an even
// scale never arrives exactly even.
constexpr double kRoundEnough = 1e-7;

}  // namespace

ConvexBody::ConvexBody(const PlacedShape& placed) : placed_(placed) {
  const Affine& m = placed.transform;
  const Vec3 squares{Dot(m.x, m.x), Dot(m.y, m.y), Dot(m.z, m.z)};
  const Vec3 shears{Dot(m.x, m.y), Dot(m.y, m.z), Dot(m.z, m.x)};
  // By Gershgorin's theorem, the transform stretches every direction by a factor between these.
  const double spread = 2 * LargestMagnitude(shears);
  const double most = std::sqrt(LargestMagnitude(squares) + spread);
  const double least =
      std::sqrt(std::max(0.0, std::min({squares.x, squares.y, squares.z}) - spread));
  bound_ = most * BoundingRadius(placed.shape);

  const double radius = placed.shape.kind == Shape::Kind::kBox ? 0 : placed.shape.radius;
  if ((most - least) * radius <= 2 * kRoundEnough) {
    margin_ = (most + least) / 2 * radius;
  } else {
    core_radius_ = radius;
  }
}

Vec3 ConvexBody::CoreSupport(const Vec3& direction) const {
  const Affine& m = placed_.transform;
  const Vec3& extent = placed_.shape.extent;
  const Vec3 own{Dot(m.x, direction), Dot(m.y, direction), Dot(m.z, direction)};
  Vec3 point;
  if (placed_.shape.kind == Shape::Kind::kBox) {
    point = extent * Vec3{own.x < 0 ? -1.0 : 1.0, own.y < 0 ? -1.0 : 1.0, own.z < 0 ? -1.0 : 1.0};
  } else if (placed_.shape.kind == Shape::Kind::kCapsule) {
    point = Dot(own, extent) < 0 ? -extent : extent;
  }
  if (core_radius_ > 0) point = point + NormalizedOr(own, {}) * core_radius_;
  return TransformDirection(m, point);
}

Separation ConvexBody::SeparationFrom(const Segment& segment) const {
  const double tolerance = kSearchTolerance * bound_;
  Separation result;
  double gap = -std::numeric_limits<double>::infinity();  // The widest that any plane has shown.
  Simplex simplex({segment.a, 0});
  for (int step = 0; step < kMaxSearchSteps; ++step) {
    const double distance = Length(simplex.nearest().difference);
    if (!(distance > margin_ + tolerance)) return {};
    const Vec3 normal = simplex.nearest().difference / distance;
    const Vec3 support = CoreSupport(normal);
    const bool second_end = Dot(segment.b - segment.a, normal) < 0;
    const SimplexVertex vertex{(second_end ? segment.b : segment.a) - support,
                               second_end ? 1.0 : 0.0};
    if (Dot(vertex.difference, normal) > gap) {
      gap = Dot(vertex.difference, normal);
      result.normal = normal;
      result.reach = Dot(support, normal) + margin_;
    }
    if (distance - gap <= tolerance) break;
    if (gap <= 0 && simplex.EnclosesOriginWith(vertex)) return {};
    if (!simplex.Add(vertex)) break;
  }

  const SimplexVertex& nearest = simplex.nearest();
  const double core_distance = Length(nearest.difference);
  if (!(core_distance > margin_)) return {};
  result.distance = core_distance - margin_;
  result.along = nearest.along;
  result.point = Lerp(segment.a, segment.b, nearest.along) -
                 nearest.difference * (result.distance / core_distance);
  return result;
}

}  // namespace posewire
