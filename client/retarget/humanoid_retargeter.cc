#include "client/retarget/humanoid_retargeter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/retarget/baking.h"

namespace posewire {
namespace {

// In leg lengths: the heights above its planted height between which an ankle stops being low, and
// the most that the hips come down for it.
constexpr double kLowAnkle = 0.1;
constexpr double kHighAnkle = 0.4;
constexpr double kDeepestDrop = 0.1;

int RootOf(const Figure& figure) {
  const int root = figure.armature.WithRole("root");
  return figure.armature.IsBelow(figure.body.hips, root) ? root : kNoBone;
}

// Whether the legs end as they start.
bool LegsLoop(const Humanoid& body, const LocalTransforms& first, const LocalTransforms& last) {
  const auto same = [&](int bone) {
    return std::abs(Dot(first[bone].rotation, last[bone].rotation)) > 0.9999;
  };
  return std::ranges::all_of(
      body.legs, [&](const LimbBones& leg) { return same(leg.upper) && same(leg.lower); });
}

}  // namespace

HumanoidRetargeter::HumanoidRetargeter(Figure source, Figure target, std::span<const int> namesakes)
    : source_(std::move(source)),
      target_(std::move(target)),
      drives_(PlanDrives(source_, target_, namesakes)),
      source_root_(RootOf(source_)),
      target_root_(RootOf(target_)) {
  const Armature& armature = target_.armature;
  const int neck = armature.WithRole("neck");
  for (int side = 0; side < 2; ++side) {
    AddAnchor(target_.body.hips, target_.body.legs[side].upper);
    if (neck != kNoBone) AddAnchor(armature.parent(neck), target_.body.arms[side].upper);
  }
}

void HumanoidRetargeter::AddAnchor(int holder, int limb) {
  const Armature& armature = target_.armature;
  const int fork = armature.CommonAncestor(limb, target_.body.head);
  if (!armature.IsBelow(fork, holder)) return;
  const std::vector<int> between = armature.Between(fork, limb);
  const int bone = between.empty() ? limb : between[0];
  const LocalTransforms& rest = armature.skeleton.rest;
  anchors_.push_back({bone, holder,
                      Rotate(Inverse(armature.Rotation(rest, holder)),
                             armature.Position(rest, bone) - armature.Position(rest, holder))});
}

Vec3 HumanoidRetargeter::Place(const Vec3& point) const {
  const Vec3 offset = Rotate(Inverse(source_.stance.facing), point) - source_.stance.footing;
  return Rotate(target_.stance.facing, target_.stance.footing + offset * scale());
}

// Root motion stays on the root. A source that has none leaves the travel to the hips.
void HumanoidRetargeter::MoveRoot(std::span<const Vec3> source_at, std::span<const Quat> turns,
                                  LocalTransforms& pose) const {
  if (source_root_ == kNoBone || target_root_ == kNoBone) return;
  const Armature& armature = target_.armature;
  const Vec3 rest = source_.armature.Position(source_.armature.skeleton.rest, source_root_);
  armature.SetPosition(
      pose, target_root_,
      armature.Position(pose, target_root_) + Place(source_at[source_root_]) - Place(rest));
  const Quat heading = Normalized({0, turns[source_root_].y, 0, turns[source_root_].w});
  if (source_.stance.from_rest) {
    armature.SetRotation(pose, target_root_, heading * armature.Rotation(pose, target_root_));
  }
}

HumanoidRetargeter::Frame HumanoidRetargeter::CopyPose(const LocalTransforms& source) const {
  const Armature& armature = target_.armature;
  const std::vector<Vec3> source_at = source_.armature.Positions(source);
  std::vector<Quat> turns = ModelRotations(source_.armature.skeleton, source);
  for (size_t bone = 0; bone < turns.size(); ++bone) {
    turns[bone] =
        Inverse(source_.stance.facing) * turns[bone] * Inverse(source_.stance.rotations[bone]);
  }

  Frame frame{armature.skeleton.rest};
  LocalTransforms& pose = frame.pose;
  MoveRoot(source_at, turns, pose);
  std::vector<Quat> inherited(armature.size());
  for (int bone = 0; bone < armature.size(); ++bone) {
    const Quat above = armature.parent(bone) == kNoBone ? Quat{} : inherited[armature.parent(bone)];
    if (drives_[bone].from != kNoBone) {
      pose[bone].rotation =
          Normalized(Inverse(above) * target_.stance.facing * TurnOf(drives_[bone], turns) *
                     target_.stance.rotations[bone]);
    }
    inherited[bone] = InheritedRotation(above * pose[bone].rotation, pose[bone].scale);
  }
  for (const auto& [bone, holder, offset] : anchors_) {
    armature.SetPosition(
        pose, bone,
        armature.Position(pose, holder) + Rotate(armature.Rotation(pose, holder), offset));
  }

  const std::vector<Vec3> at = armature.Positions(pose);
  const Humanoid& body = target_.body;
  const Vec3 shift = Place(source_.body.Pelvis(source_at)) - body.Pelvis(at);
  armature.SetPosition(pose, body.hips, at[body.hips] + shift);
  for (int side = 0; side < 2; ++side) {
    const Vec3 hip = Place(source_at[source_.body.legs[side].upper]);
    const Vec3 ankle = Place(source_at[source_.body.legs[side].end]);
    const double height = (ankle.y - target_.stance.footing.y) / target_.stance.leg_length;
    frame.ankles[side] = {ankle, at[body.legs[side].upper] + shift + (ankle - hip),
                          std::clamp((kHighAnkle - height) / (kHighAnkle - kLowAnkle), 0.0, 1.0)};
  }
  return frame;
}

void HumanoidRetargeter::Plant(const std::array<Vec3, 2>& goals, Frame& frame) const {
  const Armature& armature = target_.armature;
  const Humanoid& body = target_.body;
  LocalTransforms& pose = frame.pose;
  double drop = 0;
  for (int side = 0; side < 2; ++side) {
    drop = std::max(
        drop, frame.ankles[side].low * DropToReach(armature, pose, body.legs[side], goals[side]));
  }
  drop = std::min(drop, kDeepestDrop * target_.stance.leg_length);
  armature.SetPosition(pose, body.hips, armature.Position(pose, body.hips) - kUpward * drop);
  for (int side = 0; side < 2; ++side) {
    const int thigh = body.legs[side].upper;
    const Quat turn = armature.Rotation(pose, thigh) * Inverse(target_.stance.rotations[thigh]);
    ReachFor(armature, body.legs[side], goals[side], Rotate(turn, kLeftward), pose);
  }
}

void HumanoidRetargeter::Retarget(v1::Clip& clip) const {
  if (clip.tracks().empty()) return;
  const SourceClip motion = MotionOf(clip);
  const std::vector<Time> times = BakingTimes(motion);
  const auto source_pose = [&](Time time) { return source_.armature.Sample(motion, time); };

  // Poses are worked out twice instead of kept, since a take may have many thousands.
  std::array<std::vector<AnkleFrame>, 2> ankles;
  for (const Time time : times) {
    const Frame frame = CopyPose(source_pose(time));
    for (int side = 0; side < 2; ++side) ankles[side].push_back(frame.ankles[side]);
  }
  const bool loops = LegsLoop(source_.body, source_pose(times.front()), source_pose(times.back()));
  const std::array goals = {AnkleGoals(ankles[0], target_.stance.leg_length, loops),
                            AnkleGoals(ankles[1], target_.stance.leg_length, loops)};
  TrackBaker baker(target_.armature.skeleton);
  for (size_t i = 0; i < times.size(); ++i) {
    Frame frame = CopyPose(source_pose(times[i]));
    Plant({goals[0][i], goals[1][i]}, frame);
    baker.Add(times[i], frame.pose);
  }
  baker.WriteTo(clip);
}

}  // namespace posewire
