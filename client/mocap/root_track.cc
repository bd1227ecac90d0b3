#include "client/mocap/root_track.h"

#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire {

std::vector<RootKey> FollowingRoot(const Take& take) {
  const GroundPose& start = take.frames[0].ground;
  std::vector<RootKey> keys;
  for (const TakeFrame& frame : take.frames) {
    const Vec3 travel = Rotate(Inverse(start.rotation()), frame.ground.position - start.position);
    keys.push_back({frame.ground, {travel, frame.ground.heading - start.heading}});
  }
  return keys;
}

std::vector<RootKey> LoopingRoot(const Take& take, const Cycle& cycle) {
  constexpr double kWidestSnap = 25 * kRadiansPerDegree;
  const int steps = cycle.last - cycle.first;
  const Vec3 travel = Horizontal(take.frames[cycle.last].pelvis - take.frames[cycle.first].pelvis);
  // The line that the pelvis is over on average.
  GroundPose start;
  for (int i = 0; i < steps; ++i) {
    const TakeFrame& frame = take.frames[cycle.first + i];
    start.position = start.position + (Horizontal(frame.pelvis) - travel * i / steps) / steps;
    start.heading += frame.ground.heading / steps;
  }
  const double askew = std::remainder(Atan2(travel.x, travel.z) - start.heading, kPi / 2);
  if (cycle.travels && std::abs(askew) < kWidestSnap) start.heading += askew;

  const Vec3 played = cycle.travels ? Rotate(Inverse(start.rotation()), travel) : Vec3{};
  std::vector<RootKey> keys;
  for (int i = 0; i <= steps; ++i) {
    keys.push_back({{start.position + travel * i / steps, start.heading}, {played * i / steps}});
  }
  return keys;
}

}  // namespace posewire
