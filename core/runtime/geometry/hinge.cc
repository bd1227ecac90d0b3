#include "core/runtime/geometry/hinge.h"

#include <algorithm>
#include <cmath>

namespace posewire {
namespace {

double SineOf(double cosine) { return std::sqrt(1 - cosine * cosine); }

double SquaredReach(const Hinge& hinge, double cosine) {
  const Vec3 end = hinge.EndAt(cosine);
  return Dot(end, end);
}

// Where `holds` turns false, on the way from `from` to `to`.
template <typename Predicate>
double Bisect(double from, double to, Predicate holds) {
  for (int i = 0; i < 48; ++i) {
    const double half = (from + to) / 2;
    (holds(half) ? from : to) = half;
  }
  return (from + to) / 2;
}

// The cosine at which `sign` times the reach is greatest. There may be two peaks, so samples find
// the higher one first.
double ExtremeCosine(const Hinge& hinge, double sign) {
  constexpr int kSamples = 16;
  constexpr double kGap = 2.0 / kSamples;
  double best = 1;
  double best_reach = sign * SquaredReach(hinge, best);
  for (int i = 1; i <= kSamples; ++i) {
    const double reach = sign * SquaredReach(hinge, 1 - i * kGap);
    if (reach <= best_reach) continue;
    best = 1 - i * kGap;
    best_reach = reach;
  }
  return Bisect(std::min(best + kGap, 1.0), std::max(best - kGap, -1.0), [&](double cosine) {
    const Vec3 velocity = hinge.sideways * cosine - hinge.straight * SineOf(cosine);
    return sign * Dot(hinge.EndAt(cosine), velocity) > 0;
  });
}

}  // namespace

Vec3 Hinge::EndAt(double cosine) const {
  return middle + straight * cosine + sideways * SineOf(cosine);
}

double Hinge::CosineFor(double distance) const {
  const double lower = Dot(straight, straight);
  const double unevenness =
      std::abs(Dot(sideways, sideways) - lower) + std::abs(Dot(straight, sideways));
  // A rotation that has been rounded to floats seems uneven by up to about this much.
  constexpr double kRounding = 2e-6;
  if (unevenness <= kRounding * lower) {
    // The law of cosines.
    return std::clamp(
        (distance * distance - Dot(middle, middle) - lower) / (2 * Dot(middle, straight)), -1.0,
        1.0);
  }
  return Bisect(ExtremeCosine(*this, 1), ExtremeCosine(*this, -1),
                [&](double cosine) { return SquaredReach(*this, cosine) > distance * distance; });
}

}  // namespace posewire
