#include "core/compiler/clip/motion_curves.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/math/angle.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

// What a curve has yet to gain.
Curve Left(Curve curve) {
  const double last = curve.keys.back().value;
  for (Curve::Key& key : curve.keys) key.value = last - key.value;
  return curve;
}

}  // namespace

std::vector<SourceCurve> MotionCurves(const Animation& animation) {
  constexpr Time kLongestPart = kSecond / 30;
  constexpr Time kMostParts = 16;
  // Anything slower is rounding or a tremor. The curves stay level there, so a matched clip plays
  // on.
  constexpr double kLeastSpeed = 0.01;
  constexpr double kLeastDegreesPerSecond = 1;

  Curve distance{{{}}};
  Curve heading{{{}}};
  RootMotion last = animation.sample(0).ground;
  const auto add = [&](Time time) {
    const RootMotion ground = animation.sample(time).ground;
    const RootMotion step = Inverse(std::exchange(last, ground)) * ground;
    const double seconds = ToSeconds(time) - distance.keys.back().time;
    const auto extend = [&](Curve& curve, double gain, double least) {
      const double value = curve.keys.back().value + (std::abs(gain) < least * seconds ? 0 : gain);
      curve.keys.push_back({ToSeconds(time), value});
    };
    extend(distance, Length(step.translation()), kLeastSpeed);
    extend(heading, WrappedDegrees(2 * Atan2(step.sine, step.cosine) / kRadiansPerDegree),
           kLeastDegreesPerSecond);
  };
  for (size_t i = 1; i < animation.breaks.size(); ++i) {
    const Time from = animation.breaks[i - 1];
    const Time length = animation.breaks[i] - from;
    const Time parts = std::min((length - 1) / kLongestPart + 1, kMostParts);
    for (Time part = 1; part <= parts; ++part) add(from + length * part / parts);
  }
  return {{"distance", distance},
          {"distance_left", Left(distance)},
          {"heading", heading},
          {"heading_left", Left(heading)}};
}

}  // namespace posewire
