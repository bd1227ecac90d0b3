#include "client/mocap/cycle.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace posewire {
namespace {

// Leg lengths a second.
constexpr double kSlowestTravel = 0.25;
// Seconds.
constexpr double kShortestStride = 0.4;
constexpr double kLongestStride = 2.5;
constexpr double kShortestSway = 2;
constexpr double kLongestSway = 8;
// A difference in velocity counts as the distance that it makes in this time.
constexpr double kLookAhead = 0.05;
// Leg lengths, as the root of the mean square over the joints.
constexpr double kWidestMismatch = 0.15;

// The joints' places and velocities as the body itself sees them, in leg lengths.
std::vector<std::vector<Vec3>> PoseFeatures(const Take& take) {
  std::vector<std::vector<Vec3>> features(take.size());
  for (int i = 0; i < take.size(); ++i) {
    const TakeFrame& frame = take.frames[i];
    const int before = std::max(i - 1, 0);
    const int after = std::min(i + 1, take.size() - 1);
    const Quat back = Inverse(frame.ground.rotation());
    for (size_t joint = 0; joint < frame.joints.size(); ++joint) {
      const Vec3 moved = take.frames[after].joints[joint] - take.frames[before].joints[joint];
      const Vec3 ahead = moved * (kLookAhead / ((after - before) * take.interval));
      for (const Vec3& v : {frame.joints[joint] - Horizontal(frame.pelvis), ahead}) {
        features[i].push_back(Rotate(back, v) / take.leg_length);
      }
    }
  }
  return features;
}

double Mismatch(const std::vector<Vec3>& one, const std::vector<Vec3>& other) {
  double sum = 0;
  for (size_t i = 0; i < one.size(); ++i) sum += Dot(one[i] - other[i], one[i] - other[i]);
  return std::sqrt(2 * sum / static_cast<double>(one.size()));
}

// Leg lengths a second, in a straight line.
double SpeedBetween(const Take& take, int first, int last) {
  return Length(take.frames[last].ground.position - take.frames[first].ground.position) /
         (take.leg_length * take.interval * (last - first));
}

}  // namespace

std::optional<Cycle> FindCycle(const Take& take) {
  std::vector<double> speeds(take.size() - 1);
  for (int i = 0; i + 1 < take.size(); ++i) speeds[i] = SpeedBetween(take, i, i + 1);
  const double steady = Quantile(speeds, 0.75);
  const bool travels = steady > kSlowestTravel;
  const auto frames_in = [&](double seconds) {
    return static_cast<int>(std::clamp<double>(seconds / take.interval, 1, take.size()));
  };
  const int shortest =
      travels ? frames_in(kShortestStride) : std::min(frames_in(kShortestSway), take.size() / 2);
  const int longest = frames_in(travels ? kLongestStride : kLongestSway);

  const std::vector<std::vector<Vec3>> features = PoseFeatures(take);
  std::optional<Cycle> best;
  double least = 0;
  for (int first = 0; first < take.size(); first += frames_in(1.0 / 30)) {
    for (int last = first + shortest; last <= first + longest && last < take.size(); ++last) {
      const double speed = SpeedBetween(take, first, last);
      if (travels && speed < 0.8 * steady) continue;
      const double mismatch = Mismatch(features[first], features[last]);
      if (mismatch > kWidestMismatch) continue;
      const double seconds = (last - first) * take.interval;
      const double turn = take.frames[last].ground.heading - take.frames[first].ground.heading;
      // Closing the seam makes feet slide by the turn, and on the spot by the drift too. Of strides
      // that match as well, the shorter is a single one.
      const double cost = mismatch + 0.2 * std::abs(turn) + (travels ? 0.02 : speed) * seconds;
      if (best && cost >= least) continue;
      best = {first, last, travels};
      least = cost;
    }
  }
  return best;
}

}  // namespace posewire
