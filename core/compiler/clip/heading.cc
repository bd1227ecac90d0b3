#include "core/compiler/clip/heading.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

struct RotationSample {
  Time time = 0;
  Quat rotation;
};

// Tilted by at most 60 degrees. A body that lies flat twists as it rolls over, without turning.
bool IsUpright(const Quat& q) { return q.y * q.y + q.w * q.w >= 0.75; }

// Adds samples up to and including `last`, until neighbours are under 10 degrees apart.
void SampleUntil(const RotationSample& last, const std::function<Quat(Time)>& rotation_at,
                 int halvings, std::vector<RotationSample>& samples) {
  constexpr double kCosineOfHalfStep = 0.9962;
  const RotationSample first = samples.back();
  if (halvings > 0 && last.time - first.time > 1) {
    const Time half = first.time + (last.time - first.time) / 2;
    const RotationSample middle{half, rotation_at(half)};
    if (std::abs(Dot(first.rotation, middle.rotation)) < kCosineOfHalfStep ||
        std::abs(Dot(first.rotation, last.rotation)) < kCosineOfHalfStep) {
      SampleUntil(middle, rotation_at, halvings - 1, samples);
      SampleUntil(last, rotation_at, halvings - 1, samples);
      return;
    }
  }
  samples.push_back(last);
}

}  // namespace

double TwistAboutY(const Quat& rotation) {
  return 2 * Atan2(rotation.w < 0 ? -rotation.y : rotation.y, std::abs(rotation.w));
}

HeadingTrack::HeadingTrack(std::span<const Time> breaks,
                           const std::function<Quat(Time)>& rotation_at) {
  constexpr int kMostHalvings = 6;
  std::vector<RotationSample> samples(1);
  for (const Time time : breaks.subspan(1)) {
    SampleUntil({time, rotation_at(time)}, rotation_at, kMostHalvings, samples);
  }

  size_t upright = 0;  // The last such sample so far.
  for (size_t i = 1; i < samples.size(); ++i) {
    if (!IsUpright(samples[i].rotation)) continue;
    if (i > upright + 1) {
      const double before = TwistAboutY(samples[upright].rotation);
      const double turn = std::remainder(TwistAboutY(samples[i].rotation) - before, 2 * kPi);
      bridges_.push_back({samples[upright].time, samples[i].time, before, turn});
    }
    upright = i;
  }
  double heading = TwistAboutY(samples[upright].rotation);
  for (size_t i = upright + 1; i < samples.size(); ++i) {
    const double turn = TwistAboutY(samples[i].rotation * Inverse(samples[i - 1].rotation));
    bridges_.push_back({samples[i - 1].time, samples[i].time, heading, turn});
    heading += turn;
  }
}

double HeadingTrack::At(Time time, const Quat& rotation) const {
  const auto bridge = std::ranges::lower_bound(bridges_, time, {}, &Bridge::to);
  if (bridge == bridges_.end() || time < bridge->from) return TwistAboutY(rotation);
  return bridge->heading + bridge->turn * Ratio(time - bridge->from, bridge->to - bridge->from);
}

}  // namespace posewire
