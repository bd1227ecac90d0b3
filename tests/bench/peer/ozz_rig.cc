#include "tests/bench/peer/ozz_rig.h"

#include <ozz/animation/offline/additive_animation_builder.h>
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>

#include <stdexcept>

namespace posewire::bench {
namespace {

namespace offline = ozz::animation::offline;

// Short enough that seeking to a random time decodes few keys.
constexpr float kSeekFrameSeconds = 0.25F;

ozz::math::Float3 ToOzz(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

ozz::math::Quaternion ToOzz(const Quat& q) {
  return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
          static_cast<float>(q.w)};
}

offline::RawSkeleton::Joint::Children JointsUnder(const Rig& rig, int parent) {
  offline::RawSkeleton::Joint::Children joints;
  for (int bone = 0; bone < rig.skeleton().size(); ++bone) {
    if (rig.skeleton().parents[bone] != parent) continue;
    const Transform& rest = rig.skeleton().rest[bone];
    joints.push_back({JointsUnder(rig, bone),
                      {rig.bone_names()[bone].begin(), rig.bone_names()[bone].end()},
                      {ToOzz(rest.position), ToOzz(rest.rotation), ToOzz(rest.scale)}});
  }
  return joints;
}

// Every joint gets a key at each of the clip's key times; ozz's optimiser drops those that add
// nothing.
offline::RawAnimation RawKeys(const Rig& rig, const SourceClip& clip,
                              const std::vector<int>& joints) {
  offline::RawAnimation raw;
  raw.duration = static_cast<float>(ToSeconds(clip.length));
  raw.tracks.resize(joints.size());
  std::vector<Transform> pose(joints.size());
  float last = -1;
  for (const Time time : clip.Breaks()) {
    const auto seconds = static_cast<float>(ToSeconds(time));
    if (seconds <= last) continue;
    last = seconds;
    clip.Sample(rig.skeleton(), time, pose);
    for (size_t bone = 0; bone < pose.size(); ++bone) {
      offline::RawAnimation::JointTrack& track = raw.tracks[joints[bone]];
      track.translations.push_back({seconds, ToOzz(pose[bone].position)});
      track.rotations.push_back({seconds, ToOzz(pose[bone].rotation)});
      track.scales.push_back({seconds, ToOzz(pose[bone].scale)});
    }
  }
  return raw;
}

void Require(bool done, const char* step) {
  if (!done) throw std::runtime_error(std::string("ozz could not ") + step);
}

}  // namespace

OzzRig::OzzRig(const Rig& rig, const Workload& workload) : joints(rig.skeleton().size()) {
  offline::RawSkeleton raw_skeleton;
  raw_skeleton.roots = JointsUnder(rig, kNoBone);
  skeleton = offline::SkeletonBuilder()(raw_skeleton);
  Require(skeleton != nullptr, "build the skeleton");
  for (int joint = 0; joint < skeleton->num_joints(); ++joint) {
    joints[*rig.bone_names().Find(skeleton->joint_names()[joint])] = joint;
  }

  for (size_t i = 0; i < clips.size(); ++i) {
    offline::RawAnimation raw = RawKeys(rig, rig.clip(workload.clips[i]), joints);
    if (i + 1 == clips.size()) {
      const offline::RawAnimation whole = raw;
      Require(offline::AdditiveAnimationBuilder()(whole, &raw), "make a clip additive");
    }
    offline::RawAnimation reduced;
    Require(offline::AnimationOptimizer()(raw, *skeleton, &reduced), "reduce a clip's keys");
    offline::AnimationBuilder builder;
    if (workload.kind == WorkloadKind::kRewind) builder.iframe_interval = kSeekFrameSeconds;
    clips[i] = builder(reduced);
    Require(clips[i] != nullptr, "build a clip");
  }

  std::vector<float> weights(4 * static_cast<size_t>(skeleton->num_soa_joints()));
  const std::vector<int> depths = DepthsBelow(rig.skeleton(), workload.mask_bone);
  for (size_t bone = 0; bone < depths.size(); ++bone)
    weights[joints[bone]] = depths[bone] >= 0 ? kMaskWeight : 0;
  for (size_t first = 0; first < weights.size(); first += 4) {
    layer_weights.push_back(ozz::math::simd_float4::LoadPtrU(&weights[first]));
    base_weights.push_back(ozz::math::simd_float4::one() - layer_weights.back());
  }
}

size_t OzzRig::ClipBytes() const {
  size_t bytes = 0;
  for (const auto& clip : clips) bytes += clip->size();
  return bytes;
}

}  // namespace posewire::bench
