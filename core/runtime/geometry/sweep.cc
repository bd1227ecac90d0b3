// The tests of shape.h that have thickness or sweep an area. They advance conservatively: never
// past a plane that has the whole shape behind it.
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/runtime/geometry/convex_body.h"
#include "core/runtime/geometry/shape.h"

namespace posewire {
namespace {

// A gap below this share of the sizes involved is a touch.
constexpr double kTouch = 1e-9;

// Bounds on the work. Only a motion that stays within about a micrometre of the surface can reach
// them, and it then counts as a touch.
constexpr int kMaxSphereAdvances = 64;
constexpr int kMaxSegmentAdvances = 2048;

constexpr Vec3 kUp{0, 1, 0};

Contact ContactAt(const PlacedShape& target, const Separation& separation, double distance) {
  return {distance, target.transform.position + separation.point, separation.normal};
}

// A capsule on its way past a body, in the body's coordinates.
class CapsuleSweep {
 public:
  // The state of things at one fraction of the motion.
  struct Moment {
    double fraction = 0;
    Segment segment;
    Separation separation;
  };

  CapsuleSweep(const PlacedShape& target, const Segment& from, const Segment& to, double radius)
      : body_(target),
        start_{from.a - target.transform.position, from.b - target.transform.position},
        travel_{to.a - from.a, to.b - from.b},
        radius_(radius),
        touch_(kTouch * (body_.bound() + radius + Length(from.b - from.a)) +
               1e-14 * (Length(travel_.a) + Length(travel_.b))) {}

  Moment At(double fraction) const {
    const Segment segment{start_.a + travel_.a * fraction, start_.b + travel_.b * fraction};
    return {fraction, segment, body_.SeparationFrom(segment)};
  }

  // The first touch from `now` on.
  std::optional<Moment> FirstTouch(Moment now) const {
    double leap = 1;
    for (int i = 0; i < kMaxSegmentAdvances && !Touches(now); ++i) {
      const double safe = TimeToPlane(now);
      if (now.fraction + safe > 1) return std::nullopt;
      // A turning segment crosses a fixed plane long before it nears the body, so try for more.
      if (leap > 2 * safe) {
        const Moment later = At(std::min(1.0, now.fraction + leap));
        if (!Touches(later) && IsClearBetween(now, later)) {
          if (later.fraction == 1) return std::nullopt;
          now = later;
          leap *= 2;
          continue;
        }
        leap /= 4;
      }
      Moment next = At(now.fraction + safe);
      if (next.separation.distance == 0) next.separation = now.separation;  // Met by rounding.
      if (next.fraction == now.fraction) break;
      now = next;
    }
    return now;
  }

 private:
  // How far the capsule's ball at `end` is from the plane of a separation.
  double Clearance(const Separation& plane, const Vec3& end) const {
    return Dot(plane.normal, end) - plane.reach - radius_;
  }

  bool Touches(const Moment& now) const {
    return now.separation.distance == 0 ||
           std::min(Clearance(now.separation, now.segment.a),
                    Clearance(now.separation, now.segment.b)) <= touch_;
  }

  // The fraction of the motion until an end is just short of the plane; infinite if neither nears.
  double TimeToPlane(const Moment& now) const {
    double time = std::numeric_limits<double>::infinity();
    for (Vec3 Segment::* const end : {&Segment::a, &Segment::b}) {
      const double closing = -Dot(now.separation.normal, travel_.*end);
      if (closing <= 0) continue;
      time = std::min(time, (Clearance(now.separation, now.segment.*end) - touch_ / 2) / closing);
    }
    return time;
  }

  // Blends the first moment's plane into the second's. Every blend has the body behind it, and an
  // end's clearance from it is a quadratic Bezier curve, which is tested for staying positive.
  bool IsClearBetween(const Moment& first, const Moment& second) const {
    const auto stays_clear = [&](const Vec3& before, const Vec3& after) {
      const double middle =
          (Clearance(first.separation, after) + Clearance(second.separation, before)) / 2;
      return middle >= 0 || middle * middle < Clearance(first.separation, before) *
                                                  Clearance(second.separation, after);
    };
    return stays_clear(first.segment.a, second.segment.a) &&
           stays_clear(first.segment.b, second.segment.b);
  }

  ConvexBody body_;
  Segment start_;
  Segment travel_;
  double radius_;
  double touch_;
};

// The contact of a segment that starts in the shape: where it enters, seen from its first end.
Contact PiercingContact(const PlacedShape& target, const Segment& from, const Segment& to) {
  const Vec3 backward = NormalizedOr((from.a - to.a) + (from.b - to.b), kUp);
  const Vec3 direction = NormalizedOr(from.b - from.a, kUp);
  const double length = Length(from.b - from.a);
  if (const auto entry = Raycast(target, from.a, direction, length)) {
    return entry->distance > 0 ? *entry : Contact{0, from.a, backward};
  }
  // It only grazes the surface.
  const auto graze =
      SweepSphere(target, from.a, direction, 1e-6 * ConvexBody(target).bound(), length);
  return graze.value_or(Contact{0, from.a, backward});
}

}  // namespace

std::optional<Contact> SweepSphere(const PlacedShape& target, const Vec3& origin,
                                   const Vec3& direction, double radius, double max_distance) {
  if (radius <= 0) return Raycast(target, origin, direction, max_distance);
  if (!Inverse(target.transform)) return std::nullopt;
  const ConvexBody body(target);
  const double reach = body.bound() + radius;
  const Vec3 offset = origin - target.transform.position;
  const double closest = -Dot(offset, direction);
  if (!(Length(offset + direction * std::max(0.0, closest)) <= reach * (1 + kTouch))) {
    return std::nullopt;
  }

  // Starting near the body keeps the steps precise.
  const double skipped = std::max(0.0, closest - 2 * reach);
  const Vec3 start = offset + direction * skipped;
  const double touch = kTouch * reach;
  Separation separation = body.SeparationFrom({start, start});
  if (separation.distance == 0) return Contact{0, origin, Vec3{} - direction};
  double travelled = 0;
  for (int i = 0; i < kMaxSphereAdvances; ++i) {
    const double gap =
        Dot(separation.normal, start + direction * travelled) - separation.reach - radius;
    if (gap <= touch) break;
    const double closing = -Dot(separation.normal, direction);
    if (closing <= 0) return std::nullopt;
    travelled += (gap - touch / 2) / closing;
    if (travelled > 4 * reach || skipped + travelled > max_distance) return std::nullopt;
    const Vec3 center = start + direction * travelled;
    const Separation next = body.SeparationFrom({center, center});
    if (next.distance == 0) break;  // Met by rounding.
    separation = next;
  }
  return ContactAt(target, separation, skipped + travelled);
}

std::optional<Contact> OverlapSphere(const PlacedShape& target, const Vec3& center, double radius) {
  if (!Inverse(target.transform)) return std::nullopt;
  const ConvexBody body(target);
  const Vec3 offset = center - target.transform.position;
  const double reach = body.bound() + radius;
  if (!(Length(offset) <= reach * (1 + kTouch))) return std::nullopt;
  const Separation separation = body.SeparationFrom({offset, offset});
  if (separation.distance == 0) return Contact{0, center, kUp};
  if (separation.distance > radius) return std::nullopt;
  return ContactAt(target, separation, separation.distance);
}

std::optional<SegmentContact> SweepSegment(const PlacedShape& target, const Segment& from,
                                           const Segment& to, double radius) {
  if (!Inverse(target.transform)) return std::nullopt;
  const double magnitudes = Length(from.a) + Length(from.b) + Length(to.a) + Length(to.b);
  if (!std::isfinite(magnitudes + Length(target.transform.position))) return std::nullopt;
  const CapsuleSweep sweep(target, from, to, radius);
  const CapsuleSweep::Moment start = sweep.At(0);
  if (start.separation.distance == 0) return SegmentContact{0, PiercingContact(target, from, to)};
  const auto touch = sweep.FirstTouch(start);
  if (!touch) return std::nullopt;
  const double distance = touch->separation.along * Length(touch->segment.b - touch->segment.a);
  return SegmentContact{touch->fraction, ContactAt(target, touch->separation, distance)};
}

}  // namespace posewire
