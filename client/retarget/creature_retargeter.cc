#include "client/retarget/creature_retargeter.h"

#include <utility>

#include "client/retarget/baking.h"
#include "core/runtime/math/portable.h"

namespace posewire {

CreatureRetargeter::CreatureRetargeter(const Armature& source, const Armature& target,
                                       std::vector<int> partners)
    : source_(source),
      target_(target),
      partners_(std::move(partners)),
      paired_above_(target.size(), kNoBone),
      source_rest_(source.Positions(source.skeleton.rest)),
      target_rest_(target.Positions(target.skeleton.rest)),
      source_rotations_(ModelRotations(source.skeleton, source.skeleton.rest)),
      target_rotations_(ModelRotations(target.skeleton, target.skeleton.rest)) {
  double source_size = 0;
  double target_size = 0;
  double radians = 0;
  for (int bone = 0; bone < target.size(); ++bone) {
    const int parent = target.parent(bone);
    if (parent == kNoBone) continue;
    const int above = paired_above_[bone] =
        partners_[parent] == kNoBone ? paired_above_[parent] : parent;
    if (above == kNoBone || partners_[bone] == kNoBone) continue;
    const Vec3 ours = target_rest_[bone] - target_rest_[above];
    const Vec3 theirs = source_rest_[partners_[bone]] - source_rest_[partners_[above]];
    target_size += Length(ours);
    source_size += Length(theirs);
    radians += Length(ours) * Atan2(Length(Cross(ours, theirs)), Dot(ours, theirs));
  }
  if (source_size <= 0 || target_size <= 0) return;
  scale_ = target_size / source_size;
  rest_difference_ = radians / target_size / kRadiansPerDegree;
}

LocalTransforms CreatureRetargeter::CopyPose(const LocalTransforms& source) const {
  const std::vector<Quat> rotations = ModelRotations(source_.skeleton, source);
  LocalTransforms pose = target_.skeleton.rest;
  for (int bone = 0; bone < target_.size(); ++bone) {
    const int partner = partners_[bone];
    if (partner == kNoBone) continue;
    const Transform& rest = source_.skeleton.rest[partner];
    target_.SetRotation(
        pose, bone,
        rotations[partner] * Inverse(source_rotations_[partner]) * target_rotations_[bone]);
    if (paired_above_[bone] == kNoBone) {
      const Vec3 moved = source_.Position(source, partner) - source_rest_[partner];
      target_.SetPosition(pose, bone, target_rest_[bone] + moved * scale_);
    } else if (source[partner].position != rest.position) {
      const Vec3 slid =
          TransformDirection(ModelMatrix(source_.skeleton, source, source_.parent(partner)),
                             source[partner].position - rest.position);
      target_.SetPosition(pose, bone, target_.Position(pose, bone) + slid * scale_);
    }
    // The two may have other axes, so only the mean change of scale carries over.
    if (const double size = Length(rest.scale); size > 0) {
      pose[bone].scale = pose[bone].scale * (Length(source[partner].scale) / size);
    }
  }
  return pose;
}

void CreatureRetargeter::Retarget(v1::Clip& clip) const {
  if (clip.tracks().empty()) return;
  const SourceClip motion = MotionOf(clip);
  TrackBaker baker(target_.skeleton);
  for (const Time time : BakingTimes(motion)) {
    baker.Add(time, CopyPose(source_.Sample(motion, time)));
  }
  baker.WriteTo(clip);
}

}  // namespace posewire
