#include "client/retarget/drives.h"

#include <algorithm>

#include "client/humanoid/bone_names.h"

namespace posewire {
namespace {

// A run of bones, and where the middle of each lies between those of the first, 0, and the last, 1.
struct SpineRun {
  SpineRun(const Armature& armature, int first, int last, int after_last) : bones({first}) {
    for (const int bone : armature.Between(first, last)) bones.push_back(bone);
    if (last != first) bones.push_back(last);
    const std::vector<Vec3> at = armature.Positions(armature.skeleton.rest);
    double reached = 0;
    for (size_t i = 0; i < bones.size(); ++i) {
      const int next = i + 1 < bones.size() ? bones[i + 1] : after_last;
      const double length = next == kNoBone ? 0 : Length(at[next] - at[bones[i]]) + 1e-9;
      places.push_back(reached + length / 2);
      reached += length;
    }
    const double start = places.front();
    const double span = std::max(places.back() - start, 1e-12);
    for (double& place : places) place = (place - start) / span;
  }

  std::vector<int> bones;
  std::vector<double> places;
};

// Drives all but the first of the target's run.
void LayAlong(const SpineRun& source, const SpineRun& target, std::vector<Drive>& drives) {
  for (size_t i = 1; i < target.bones.size(); ++i) {
    Drive& drive = drives[target.bones[i]];
    if (source.bones.size() == target.bones.size()) {
      drive = {source.bones[i]};
      continue;
    }
    const size_t next =
        std::ranges::upper_bound(source.places, target.places[i]) - source.places.begin();
    drive = {source.bones[next - 1]};
    if (next == source.bones.size()) continue;
    drive.to = source.bones[next];
    drive.share = (target.places[i] - source.places[next - 1]) /
                  (source.places[next] - source.places[next - 1]);
  }
}

// From the hips to the top of the chest, and from there to the head.
std::array<SpineRun, 2> SpineAndNeck(const Figure& figure) {
  const Armature& armature = figure.armature;
  const Humanoid& body = figure.body;
  int neck = armature.WithRole("neck");
  if (!armature.IsBelow(body.head, neck) || !armature.IsBelow(neck, body.hips)) neck = body.head;
  const int chest = armature.parent(neck);
  return {SpineRun(armature, body.hips, chest, neck),
          SpineRun(armature, chest, body.head, kNoBone)};
}

void DriveTwistBones(const LimbBones& source, const Armature& target, const LimbBones& arm,
                     std::vector<Drive>& drives) {
  if (source.end == kNoBone || arm.end == kNoBone) return;
  const std::vector<Vec3> at = target.Positions(target.skeleton.rest);
  const Vec3 forearm = at[arm.end] - at[arm.lower];
  for (int bone = arm.lower + 1; bone < target.size(); ++bone) {
    if (!target.IsBelow(bone, arm.lower) || bone == arm.end || target.IsBelow(bone, arm.end)) {
      continue;
    }
    if (!target.IsBelow(arm.end, bone) && !BoneName(target.names[bone]).IsTwist()) continue;
    const double share = Dot(at[bone] - at[arm.lower], forearm) / Dot(forearm, forearm);
    drives[bone] = {source.lower, source.end, std::clamp(share, 0.0, 1.0), true};
  }
}

}  // namespace

std::vector<Drive> PlanDrives(const Figure& source, const Figure& target,
                              std::span<const int> namesakes) {
  const Armature& armature = target.armature;
  std::vector<Drive> drives(armature.size());
  for (int bone = target.body.hips; bone < armature.size(); ++bone) {
    drives[bone].from = source.armature.WithRole(armature.roles[bone]);
  }
  const std::array<SpineRun, 2> theirs = SpineAndNeck(source);
  const std::array<SpineRun, 2> ours = SpineAndNeck(target);
  for (size_t run = 0; run < ours.size(); ++run) LayAlong(theirs[run], ours[run], drives);
  for (int side = 0; side < 2; ++side) {
    DriveTwistBones(source.body.arms[side], armature, target.body.arms[side], drives);
  }

  // What carries a bone with a role is left alone, or a limb would bend where it has no joint.
  std::vector<bool> carries(armature.size());
  for (int bone = 0; bone < armature.size(); ++bone) carries[bone] = !armature.roles[bone].empty();
  MarkAncestors(armature.skeleton, carries);
  for (int bone = 0; bone < armature.size(); ++bone) {
    const int namesake = namesakes[bone];
    const int parent = armature.parent(bone);
    if (carries[bone] || drives[bone].from != kNoBone || namesake == kNoBone || parent == kNoBone) {
      continue;
    }
    const int above = source.armature.parent(namesake);
    if (above != kNoBone && drives[parent].from == above) drives[bone].from = namesake;
  }
  return drives;
}

Quat TurnOf(const Drive& drive, std::span<const Quat> turns) {
  const Quat& turn = turns[drive.from];
  if (drive.share <= 0) return turn;
  if (!drive.twist) return Slerp(turn, turns[drive.to], drive.share);
  const Quat wrist = Inverse(turn) * turns[drive.to];
  return turn * Slerp({}, Normalized({wrist.x, 0, 0, wrist.w}), drive.share);
}

}  // namespace posewire
