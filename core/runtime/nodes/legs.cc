#include "core/runtime/nodes/legs.h"

#include <algorithm>
#include <cmath>

namespace posewire {
namespace {

// A knee that locks straight snaps, so a leg stretches no further than this unless it is animated
// to.
constexpr double kMostStretch = 0.99;

// How far the hip must sink for the leg to reach. It is negative while there is room.
double DropToReach(const IkChain& leg, const Vec3& target, const PoseEditor& pose) {
  const Affine thigh = pose.ParentMatrix(leg.middle_bone);
  const Transform shin = pose.Local(leg.middle_bone);
  const Vec3 hip = thigh.position;
  const Vec3 knee = TransformPoint(thigh, shin.position);
  const Vec3 ankle = TransformPoint(
      thigh, shin.position + Rotate(shin.rotation, pose.Local(leg.end_bone).position * shin.scale));
  const double reach =
      std::max(Length(ankle - hip), kMostStretch * (Length(knee - hip) + Length(ankle - knee)));
  const Vec3 level = Across(target - hip, {0, 1, 0});
  return hip.y - target.y - std::sqrt(std::max(reach * reach - Dot(level, level), 0.0));
}

}  // namespace

bool Legs::AreIn(const PoseEditor& pose) const {
  return std::ranges::all_of(chains, [&](const IkChain& leg) { return pose.Has(leg.end_bone); });
}

Legs::Ankles Legs::AnklesIn(const PoseEditor& pose) const {
  Ankles ankles;
  for (size_t i = 0; i < chains.size(); ++i) ankles[i] = pose.Matrix(chains[i].end_bone).position;
  return ankles;
}

void Legs::Place(const Ankles& targets, double least_drop, PoseEditor& pose) const {
  double drop = std::max(least_drop, 0.0);
  for (size_t i = 0; i < chains.size(); ++i) {
    drop = std::max(drop, DropToReach(chains[i], targets[i], pose));
  }
  if (const std::optional<Affine> to_parent = Inverse(pose.ParentMatrix(pelvis))) {
    const Vec3 down = TransformDirection(*to_parent, {0, -std::min(drop, length), 0});
    const double distance = std::min(Length(down), most_local_drop);
    pose.SetPosition(pelvis, pose.Local(pelvis).position + NormalizedOr(down, {}) * distance);
  }
  for (size_t i = 0; i < chains.size(); ++i) {
    chains[i].Reach(targets[i], std::nullopt, 1, /*keep_end_rotation=*/true, pose);
  }
}

}  // namespace posewire
