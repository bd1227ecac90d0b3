#include "client/retarget/planting.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

// Leg lengths that an ankle moves while half of a change in its offset takes effect.
constexpr double kHalfDistance = 0.15;

}  // namespace

std::vector<Vec3> AnkleGoals(std::span<const AnkleFrame> frames, double leg_length, bool loops) {
  const size_t count = frames.size();
  std::vector<Vec3> offsets(count);
  std::vector<double> travelled(count);
  for (size_t i = 0; i < count; ++i) {
    offsets[i] = frames[i].copied - frames[i].source;
    offsets[i].y *= 1 - frames[i].low;
    if (i > 0) travelled[i] = travelled[i - 1] + Length(frames[i].source - frames[i - 1].source);
  }
  // A low-pass filter over distance instead of time, run both ways so that it has no lag.
  const auto gain = [&](size_t i) {
    return 1 - Exp2((travelled[i - 1] - travelled[i]) / (kHalfDistance * leg_length));
  };
  std::vector<Vec3> forwards = offsets;
  std::vector<Vec3> backwards = offsets;
  for (size_t i = 1; i < count; ++i) {
    forwards[i] = Lerp(forwards[i - 1], offsets[i], gain(i));
    const size_t j = count - i;
    backwards[j - 1] = Lerp(backwards[j], offsets[j - 1], gain(j));
  }
  std::vector<Vec3> goals(count);
  for (size_t i = 0; i < count; ++i) {
    goals[i] = frames[i].source + (forwards[i] + backwards[i]) / 2;
    // Its height needs no filter, and must not lag as it lands.
    goals[i].y = frames[i].source.y + offsets[i].y;
  }
  if (!loops || travelled.back() <= 0) return goals;
  const Vec3 seam = (goals.back() - frames.back().copied) - (goals[0] - frames[0].copied);
  for (size_t i = 0; i < count; ++i) {
    goals[i] = goals[i] - seam * (travelled[i] / travelled.back() - 0.5);
  }
  return goals;
}

double DropToReach(const Armature& armature, const LocalTransforms& pose, const LimbBones& leg,
                   const Vec3& goal) {
  const Vec3 hip = armature.Position(pose, leg.upper);
  const Vec3 knee = armature.Position(pose, leg.lower);
  const double reach = Length(knee - hip) + Length(armature.Position(pose, leg.end) - knee);
  const Vec3 aside = Horizontal(goal - hip);
  return hip.y - goal.y - std::sqrt(std::max(reach * reach - Dot(aside, aside), 0.0));
}

void ReachFor(const Armature& armature, const LimbBones& leg, const Vec3& goal, const Vec3& hinge,
              LocalTransforms& pose) {
  const Vec3 hip = armature.Position(pose, leg.upper);
  const Vec3 thigh = armature.Position(pose, leg.lower) - hip;
  const Vec3 shin = armature.Position(pose, leg.end) - hip - thigh;
  const double upper = Length(thigh);
  const double lower = Length(shin);
  const double distance = std::clamp(Length(goal - hip), std::abs(upper - lower), upper + lower);
  if (distance < 1e-9 || Length(hip + thigh + shin - goal) < 1e-5 * distance) return;

  const Vec3 axis = NormalizedOr(thigh + shin, -kUpward);
  const Vec3 front = NormalizedOr(Cross(axis, hinge), Perpendicular(axis));
  Vec3 bend = Across(thigh, axis);
  // A straight leg shows no direction to bend in, so there the hinge decides.
  bend = bend + front * std::max(0.1 * upper - Dot(bend, front), 0.0);
  const Vec3 aim = NormalizedOr(goal - hip, axis);
  const Quat swing = ShortestArc(axis, aim);
  const double along = (upper * upper - lower * lower + distance * distance) / (2 * distance);
  const Vec3 knee = aim * along + Rotate(swing, NormalizedOr(bend, front)) *
                                      std::sqrt(std::max(upper * upper - along * along, 0.0));

  const auto turn = [&](const Vec3& from, const Vec3& to) {
    return ShortestArc(NormalizedOr(Rotate(swing, from), aim), NormalizedOr(to, aim)) * swing;
  };
  const Quat shin_rotation = turn(shin, aim * distance - knee) * armature.Rotation(pose, leg.lower);
  const Quat foot_rotation = armature.Rotation(pose, leg.end);
  armature.SetRotation(pose, leg.upper, turn(thigh, knee) * armature.Rotation(pose, leg.upper));
  armature.SetRotation(pose, leg.lower, shin_rotation);
  armature.SetRotation(pose, leg.end, foot_rotation);
}

}  // namespace posewire
