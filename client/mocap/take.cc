#include "client/mocap/take.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

// Seconds: the deviation of the Gaussian that takes the sway out of a walk.
constexpr double kSmoothing = 0.25;

double MeanDistance(const TakeFrame& one, const TakeFrame& other) {
  double sum = 0;
  for (size_t i = 0; i < one.joints.size(); ++i) sum += Length(one.joints[i] - other.joints[i]);
  return sum / static_cast<double>(one.joints.size());
}

// Beyond the ends, positions go on as their mirror image, so that the speed there is kept.
void SmoothGround(Take& take) {
  const int last = take.size() - 1;
  const int radius = static_cast<int>(std::min<double>(3 * kSmoothing / take.interval, last));
  std::vector<double> weights;
  for (int k = 0; k <= radius; ++k) {
    const double deviations = k * take.interval / kSmoothing;
    weights.push_back(Exp2(-deviations * deviations * std::numbers::log2e / 2));
  }
  std::vector<GroundPose> raw;
  raw.reserve(take.frames.size());
  for (const TakeFrame& frame : take.frames) raw.push_back(frame.ground);
  for (int i = 0; i <= last; ++i) {
    GroundPose sum;
    double total = 0;
    for (int j = i - radius; j <= i + radius; ++j) {
      const int end = std::clamp(j, 0, last);
      const GroundPose& inside = raw[2 * end - j];
      const double weight = weights[std::abs(j - i)];
      sum.position = sum.position + (raw[end].position * 2 - inside.position) * weight;
      sum.heading += inside.heading * weight;
      total += weight;
    }
    take.frames[i].ground = {sum.position / total, sum.heading / total};
  }
}

}  // namespace

Take SampleTake(const Armature& armature, const Humanoid& body, const SourceClip& clip) {
  const Time start = clip.LoopStart(0, clip.length);
  const double seconds = ToSeconds(clip.length - start);
  double keys = 0;
  for (const Track& track : clip.tracks) {
    const auto within = [&](Time time) { return time > start && time <= clip.length; };
    keys = std::max(keys, static_cast<double>(std::ranges::count_if(track.times, within)));
  }
  const auto steps =
      static_cast<Time>(std::max(std::round(std::clamp(keys, 24 * seconds, 120 * seconds)), 1.0));
  Take take{.interval = seconds / static_cast<double>(steps),
            .leg_length = body.LegLength(armature.Positions(armature.skeleton.rest))};
  const std::array toes = {armature.WithRole("left_toes"), armature.WithRole("right_toes")};

  double heading = 0;
  for (Time step = 0; step <= steps; ++step) {
    TakeFrame& frame = take.frames.emplace_back();
    frame.time = start + (clip.length - start) * step / steps;
    const std::vector<Vec3> at = armature.Positions(armature.Sample(clip, frame.time));
    frame.pelvis = body.Pelvis(at);
    frame.joints = {frame.pelvis, at[body.head]};
    for (int side = 0; side < 2; ++side) {
      for (const LimbBones& limb : {body.arms[side], body.legs[side]}) {
        frame.joints.push_back(at[limb.lower]);
        if (limb.end != kNoBone) frame.joints.push_back(at[limb.end]);
      }
      const int ankle = body.legs[side].end;
      frame.feet[side] = {at[ankle], at[toes[side] == kNoBone ? ankle : toes[side]]};
    }
    // Hips and shoulders swing against each other. On its side, a body keeps its last heading.
    const Vec3 left = body.Left(at) + Towards(at[body.arms[1].upper], at[body.arms[0].upper]);
    if (Length(Horizontal(left)) > 0.6)
      heading += std::remainder(HeadingOf(left) - heading, 2 * kPi);
    frame.ground = {Horizontal(frame.pelvis), heading};
  }
  std::vector<TakeFrame>& frames = take.frames;
  if (frames.size() > 2 && MeanDistance(frames[0], frames[1]) >
                               0.1 * take.leg_length + 5 * MeanDistance(frames[1], frames[2])) {
    frames[0] = frames[1];
  }
  SmoothGround(take);
  return take;
}

double Quantile(std::vector<double> values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace posewire
