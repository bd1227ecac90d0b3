#include "client/hitboxes/shapes.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/messages.h"
#include "core/runtime/math/decompose.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

constexpr double kShareHeld = 0.9;
constexpr double kShareTrimmed = 0.015;
// How much smaller a shape must be to win over one that is easier to read and cheaper to hit.
constexpr double kBoxPenalty = 1.35;
constexpr double kTurnPenalty = 1.15;
constexpr double kCapsulePenalty = 1.1;

// A box, or the points within `radius` of the segment from `centre - half` to `centre + half`.
struct Candidate {
  bool box = false;
  Vec3 centre;
  Vec3 half;
  double radius = 0;
  Quat rotation;
  double cost = INFINITY;
};

template <typename Measure>
double Quantile(std::span<const Vec3> points, double share, const Measure& measure) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), measure);
  const auto rank = static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, values.begin() + rank);
  return values[rank];
}

// The rotation to the axes along which the points spread most and least.
Quat PrincipalAxes(std::span<const Vec3> points) {
  Vec3 mean;
  for (const Vec3& point : points) mean = mean + point / static_cast<double>(points.size());
  Affine spread{{}, {}, {}, {}};
  for (const Vec3& point : points) {
    const Vec3 d = point - mean;
    spread = {spread.x + d * d.x, spread.y + d * d.y, spread.z + d * d.z, {}};
  }
  const std::optional<ShearedTransform> parts = DecomposeSheared(spread);
  return parts ? parts->outer.rotation : Quat{};
}

Candidate BoxAlong(const Quat& rotation, std::span<const Vec3> points) {
  const auto bound = [&](double share) {
    const auto along = [&](const Vec3& unit) {
      const Vec3 axis = Rotate(rotation, unit);
      return Quantile(points, share, [&](const Vec3& point) { return Dot(point, axis); });
    };
    return Vec3{along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
  };
  const Vec3 least = bound(kShareTrimmed);
  const Vec3 most = bound(1 - kShareTrimmed);
  // A wing or a cape still needs some thickness.
  const Vec3 half = Max((most - least) / 2, kUnitScale * (LargestMagnitude(most - least) / 50));
  return {.box = true,
          .centre = Rotate(rotation, (least + most) / 2),
          .half = half,
          .rotation = rotation,
          .cost = 8 * half.x * half.y * half.z * kBoxPenalty};
}

Candidate CapsuleAround(const Vec3& centre, const Vec3& half, std::span<const Vec3> points) {
  const double squared = Dot(half, half);
  const double radius = Quantile(points, kShareHeld, [&](const Vec3& point) {
    const double along = squared > 0 ? Dot(point - centre, half) / squared : 0;
    return Length(point - centre - half * std::clamp(along, -1.0, 1.0));
  });
  const double volume = kPi * radius * radius * (2 * Length(half) + radius * 4 / 3);
  return {.centre = centre,
          .half = half,
          .radius = radius,
          .cost = volume * (squared > 0 ? kCapsulePenalty : 1)};
}

Candidate BestAlong(const Quat& rotation, std::span<const Vec3> points) {
  const Candidate box = BoxAlong(rotation, points);
  std::vector<Candidate> candidates = {box, CapsuleAround(box.centre, {}, points)};
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    for (const double share : {0.3, 0.45, 0.6, 0.75, 0.9}) {
      const Vec3 half = Rotate(rotation, box.half * axis * share);
      candidates.push_back(CapsuleAround(box.centre, half, points));
    }
  }
  return std::ranges::min(candidates, {}, &Candidate::cost);
}

// A power of ten that leaves `size` two or three digits.
double StepFor(double size) {
  double step = 1e-9;
  while (step * 200 < size) step *= 10;
  return step;
}

double Rounded(double number, double step) { return std::round(number / step) * step + 0.0; }

void WriteRounded(const Vec3& v, double step, v1::Vec3* out) {
  Write(Vec3{Rounded(v.x, step), Rounded(v.y, step), Rounded(v.z, step)}, out);
}

void SetBox(const Candidate& box, v1::Hitbox& hitbox) {
  const double step = StepFor(LargestMagnitude(box.half));
  WriteRounded(box.centre, step, hitbox.mutable_box()->mutable_center());
  WriteRounded(Max(box.half, kUnitScale * step), step,
               hitbox.mutable_box()->mutable_half_extents());
  if (box.rotation == Quat{}) return;
  const auto& [x, y, z, w] = box.rotation;
  Write(Quat{Rounded(x, 1e-3), Rounded(y, 1e-3), Rounded(z, 1e-3), Rounded(w, 1e-3)},
        hitbox.mutable_box()->mutable_rotation());
}

}  // namespace

void FitShape(std::span<const Vec3> points, v1::Hitbox& hitbox) {
  const Candidate square = BestAlong({}, points);
  const Candidate turned = BestAlong(PrincipalAxes(points), points);
  const Candidate& best = turned.cost * kTurnPenalty < square.cost ? turned : square;
  if (best.box) {
    SetBox(best, hitbox);
  } else {
    SetCapsule(best.centre - best.half, best.centre + best.half, best.radius, hitbox);
  }
}

void SetCapsule(const Vec3& a, const Vec3& b, double radius, v1::Hitbox& hitbox) {
  const double step = StepFor(radius);
  const auto rounded_radius = static_cast<float>(std::max(Rounded(radius, step), step));
  if (Length(b - a) < radius / 4) {
    WriteRounded((a + b) / 2, step, hitbox.mutable_sphere()->mutable_center());
    hitbox.mutable_sphere()->set_radius(rounded_radius);
    return;
  }
  WriteRounded(a, step, hitbox.mutable_capsule()->mutable_a());
  WriteRounded(b, step, hitbox.mutable_capsule()->mutable_b());
  hitbox.mutable_capsule()->set_radius(rounded_radius);
}

}  // namespace posewire
