// Distances between a segment and a shape that may be stretched or sheared.
#pragma once

#include "core/runtime/geometry/shape.h"

namespace posewire {

// How a segment stands to a body.
struct Separation {
  // Between their nearest points; 0 if they meet, and then nothing else here is set.
  double distance = 0;
  // The segment's nearest point: 0 at its first end, and 1 at its second.
  double along = 0;
  // The body's nearest point.
  Vec3 point;
  // The unit normal of a plane between them, toward the segment, and the body's reach along it.
  Vec3 normal;
  double reach = 0;
};

// A placed shape, with the world's axes but about its own origin, so that precision does not depend
// on where it stands.
class ConvexBody {
 public:
  // `placed` must outlive this.
  explicit ConvexBody(const PlacedShape& placed);

  // No point of the body is farther than this from its origin.
  double bound() const { return bound_; }

  // `segment` is relative to the body's origin.
  Separation SeparationFrom(const Segment& segment) const;

 private:
  // The farthest point of the body without its margin.
  Vec3 CoreSupport(const Vec3& direction) const;

  const PlacedShape& placed_;
  double bound_ = 0;
  // Under an even scale a round shape is a point or a segment with a margin, and the search ends in
  // a few exact steps. Otherwise the radius stays in the core.
  double margin_ = 0;
  double core_radius_ = 0;
};

}  // namespace posewire
