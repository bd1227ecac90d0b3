// A quick way to rule out shapes that a test cannot touch.
#pragma once

#include "core/runtime/geometry/shape.h"
#include "core/runtime/math/weight.h"

namespace posewire {

// The points within a radius, which may be infinite, of a segment.
class Corridor {
 public:
  Corridor(const Segment& segment, double radius)
      : start_(segment.a), edge_(segment.b - segment.a), radius_(radius) {
    // Its inverse must be finite.
    constexpr double kLeastSquaredLength = 1e-200;
    const double squared_length = Dot(edge_, edge_);
    if (squared_length > kLeastSquaredLength) per_edge_ = edge_ / squared_length;
  }

  const Vec3& start() const { return start_; }
  const Vec3& edge() const { return edge_; }  // From the start to the end.
  double radius() const { return radius_; }

  // False only if the ball lies outside, to within rounding.
  bool MayTouch(const Vec3& centre, double radius) const {
    const Vec3 offset = centre - start_;
    const Vec3 miss = offset - edge_ * Clamped(Dot(offset, per_edge_), 0, 1);
    const double reach = radius + radius_;
    return !(Dot(miss, miss) > reach * reach);
  }

 private:
  Vec3 start_;
  Vec3 edge_;
  Vec3 per_edge_;
  double radius_;
};

}  // namespace posewire
