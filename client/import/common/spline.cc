#include "client/import/common/spline.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/import/common/scene.h"
#include "core/base/messages.h"
#include "core/runtime/base/ranges.h"

namespace posewire {
namespace {

double Bezier(double p0, double p1, double p2, double p3, double s) {
  const double r = 1 - s;
  return r * r * (r * p0 + 3 * s * p1) + s * s * (3 * r * p2 + s * p3);
}

// The parameter at which a segment has used `share` of its time, given its handles' shares of it.
double BezierParameter(double out, double in, double share) {
  if (std::abs(out - 1.0 / 3) + std::abs(in - 1.0 / 3) < 1e-5) return share;
  // Within these limits time never runs backward.
  const double first = std::clamp(out, 0.0, 1.0);
  const double second = 1 - std::clamp(in, 0.0, 1.0);
  double s = 0.5;
  double step = 0.25;
  for (int halving = 0; halving < 24; ++halving, step /= 2) {
    s += Bezier(0, first, second, 1, s) < share ? step : -step;
  }
  return s;
}

}  // namespace

absl::StatusOr<Spline> Spline::Make(std::vector<SplineKey> keys, Extrapolation before,
                                    Extrapolation after) {
  if (keys.empty()) return BadAsset("has no keys");
  Spline spline;
  for (size_t i = 0; i < keys.size(); ++i) {
    SplineKey& key = keys[i];
    if (!(std::abs(key.time) <= 1e9) || !(std::abs(key.value) <= kLargestCoordinate)) {
      return BadAsset("has a key that is not a number, or is beyond 1e9");
    }
    if (i == 0) continue;
    SplineKey& last = keys[i - 1];
    if (key.time < last.time) {
      return BadAsset(absl::StrCat("has a key at ", NumberText(key.time), " s after one at ",
                                   NumberText(last.time), " s"));
    }
    if (last.segment != SplineKey::Segment::kBezier) {
      const double rise = last.segment == SplineKey::Segment::kLine ? key.value - last.value : 0;
      last.out = key.in = {(key.time - last.time) / 3, rise / 3};
    }
    if (!std::isfinite(last.out.seconds + last.out.rise + key.in.seconds + key.in.rise)) {
      return BadAsset("has a tangent that is not a number");
    }
    spline.constant_ &= key.value == last.value && last.out.rise == 0 && key.in.rise == 0;
  }
  spline.keys_ = std::move(keys);
  // Keys at one instant make no cycle.
  if (spline.end() - spline.start() > 1e-6) {
    spline.before_ = before;
    spline.after_ = after;
  }
  return spline;
}

double Spline::At(double time) const {
  if (constant_) return keys_.front().value;
  return time < start() || time > end() ? Extrapolate(time) : Interpolate(time);
}

size_t Spline::KeyAt(double time) const {
  const SplineKey* const first = keys_.data();
  const auto precedes = [](double t, const SplineKey& key) { return t < key.time; };
  return std::upper_bound(first + 1, first + keys_.size(), time, precedes) - first - 1;
}

double Spline::Interpolate(double time) const {
  const size_t index = KeyAt(time);
  const SplineKey& from = keys_[index];
  if (time <= from.time || index + 1 == keys_.size()) return from.value;
  const SplineKey& to = keys_[index + 1];
  const double length = to.time - from.time;
  const double share = (time - from.time) / length;
  if (from.segment == SplineKey::Segment::kHold) return from.value;
  if (from.segment == SplineKey::Segment::kHoldNext) return to.value;
  if (from.segment == SplineKey::Segment::kLine) return Lerp(from.value, to.value, share);
  return Bezier(from.value, from.value + from.out.rise, to.value - to.in.rise, to.value,
                BezierParameter(from.out.seconds / length, to.in.seconds / length, share));
}

double Spline::Extrapolate(double time) const {
  const bool early = time < start();
  const Extrapolation& rule = early ? before_ : after_;
  const SplineKey& edge = early ? keys_.front() : keys_.back();
  if (!rule.cycles()) {
    const SplineKey::Handle& handle = early ? edge.out : edge.in;
    if (rule.mode != Extrapolation::Mode::kSlope || !(handle.seconds > 0)) return edge.value;
    return edge.value + (time - edge.time) * handle.rise / handle.seconds;
  }
  const double period = end() - start();
  const double laps = std::min(std::abs(time - edge.time) / period, rule.repeats);
  // A time that is a whole number of laps away but for rounding starts the next lap.
  const double done = std::min(std::floor(laps + 1e-9), rule.repeats - 1);
  const double share = std::max(laps - done, 0.0);
  const bool reflected = rule.mode == Extrapolation::Mode::kMirror && std::fmod(done, 2) == 0;
  const double value =
      Interpolate(early == reflected ? Lerp(start(), end(), share) : Lerp(end(), start(), share));
  if (rule.mode != Extrapolation::Mode::kAccumulate) return value;
  const double gain = keys_.back().value - keys_.front().value;
  return value + (early ? -gain : gain) * (done + 1);
}

}  // namespace posewire
