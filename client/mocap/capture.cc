#include "client/mocap/capture.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "client/mocap/contacts.h"
#include "client/mocap/root_track.h"
#include "client/retarget/baking.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/compiler/rig/keys.h"

namespace posewire {
namespace {

// Takes a clip's travel off the bones that carry it, and puts another on the root.
class Rerooter {
 public:
  Rerooter(const Armature& armature, const Humanoid& body, const SourceClip& clip)
      : armature_(armature),
        clip_(clip),
        root_(armature.WithRole("root")),
        above_(armature.size()) {
    for (int up = armature.parent(body.hips); up != kNoBone; up = armature.parent(up)) {
      above_[up] = true;
    }
    std::vector<bool> moves(armature.size());
    for (const Track& track : clip.tracks) moves[track.bone] = true;
    moves[body.hips] = true;
    for (int bone = 0; bone < armature.size(); ++bone) {
      const int parent = armature.parent(bone);
      if (moves[bone] && !above_[bone] && (parent == kNoBone || above_[parent])) {
        tops_.push_back(bone);
      }
    }
  }

  // The pose at that time, as seen from `ground`.
  LocalTransforms OnTheSpot(Time time, const GroundPose& ground) const {
    const LocalTransforms recorded = armature_.Sample(clip_, time);
    LocalTransforms pose = recorded;
    for (int bone = 0; bone < armature_.size(); ++bone) {
      if (above_[bone]) pose[bone] = armature_.skeleton.rest[bone];
    }
    const GroundPose back{Rotate(Inverse(ground.rotation()), -ground.position), -ground.heading};
    for (const int bone : tops_) Move(bone, recorded, back, pose);
    return pose;
  }

  LocalTransforms Placed(const LocalTransforms& on_the_spot, const GroundPose& ground) const {
    LocalTransforms pose = on_the_spot;
    Move(root_, on_the_spot, ground, pose);
    for (const int bone : tops_) Move(bone, on_the_spot, ground, pose);
    return pose;
  }

 private:
  void Move(int bone, const LocalTransforms& from, const GroundPose& by,
            LocalTransforms& pose) const {
    armature_.SetPosition(pose, bone,
                          by.position + Rotate(by.rotation(), armature_.Position(from, bone)));
    armature_.SetRotation(pose, bone, by.rotation() * armature_.Rotation(from, bone));
  }

  const Armature& armature_;
  const SourceClip& clip_;
  int root_;
  // By bone: whether it is an ancestor of the hips.
  std::vector<bool> above_;
  // The hips, and what else the clip moves beside them, such as a prop.
  std::vector<int> tops_;
};

// Adds that share of the difference from a cycle's last pose to its first.
void CloseSeam(const LocalTransforms& first, const LocalTransforms& last, double share,
               LocalTransforms& pose) {
  for (size_t bone = 0; bone < pose.size(); ++bone) {
    Transform& now = pose[bone];
    now.position = now.position + (first[bone].position - last[bone].position) * share;
    now.scale = now.scale + (first[bone].scale - last[bone].scale) * share;
    now.rotation =
        Slerp({}, first[bone].rotation * Inverse(last[bone].rotation), share) * now.rotation;
  }
}

// Resamples the clip's own curves over the part that is kept, and adds the contacts.
void WriteCurves(const Take& take, const Cycle& part, bool loop, v1::Clip& clip) {
  const int steps = part.last - part.first;
  const auto write = [&](v1::Interpolation interpolation, auto value_at, v1::Keys& keys) {
    keys.Clear();
    keys.set_interpolation(interpolation);
    for (int i = 0; i <= steps; ++i) {
      const auto value = static_cast<float>(value_at(loop && i == steps ? 0 : i));
      const bool held = interpolation == v1::INTERPOLATION_CONSTANT && i > 0;
      if (held && value == *keys.values().rbegin()) continue;
      keys.add_times(static_cast<float>(i * take.interval));
      keys.add_values(value);
    }
  };
  for (v1::CurveTrack& track : *clip.mutable_curves()) {
    const Curve curve = ToCurve(track.keys());
    write(
        v1::INTERPOLATION_LINEAR,
        [&](int i) { return curve.At(ToSeconds(take.frames[part.first + i].time)); },
        *track.mutable_keys());
  }
  for (int side = 0; side < 2; ++side) {
    const std::string name = kContactCurves[side];
    if (std::ranges::count(clip.curves(), name, &v1::CurveTrack::name) > 0) continue;
    const std::vector<bool> contacts = FindContacts(take, side);
    v1::CurveTrack& track = *clip.add_curves();
    track.set_name(name);
    write(
        v1::INTERPOLATION_CONSTANT, [&](int i) { return contacts[part.first + i]; },
        *track.mutable_keys());
  }
}

}  // namespace

bool AddRootBone(v1::Rig& rig) {
  const Armature armature = ArmatureOf(rig);
  if (armature.IsBelow(armature.WithRole("hips"), armature.WithRole("root"))) return false;
  std::string name = "root";
  while (std::ranges::count(armature.names, name) > 0) name += "_motion";
  for (v1::Bone& bone : *rig.mutable_bones()) {
    bone.set_parent(bone.has_parent() ? bone.parent() + 1 : 0);
    if (bone.role() == "root") bone.clear_role();
  }
  for (v1::Clip& clip : *rig.mutable_clips()) {
    for (v1::Track& track : *clip.mutable_tracks()) track.set_bone(track.bone() + 1);
  }
  v1::Bone& root = *rig.add_bones();
  root.set_name(name);
  root.set_role("root");
  Write(Quat{}, root.mutable_rotation());
  Write(kUnitScale, root.mutable_scale());
  for (int i = rig.bones_size() - 1; i > 0; --i) rig.mutable_bones()->SwapElements(i, i - 1);
  return true;
}

absl::StatusOr<std::string> PrepareCapture(const CaptureSpec& capture, v1::Rig& rig) {
  NameTable names;
  for (const v1::Clip& clip : rig.clips()) names.Add(clip.name());
  const std::optional<int> index = FindName(names, capture.clip);
  if (!index) return InvalidField("clip", UnknownName("clip", capture.clip, names.names()));
  const Armature armature = ArmatureOf(rig);
  const std::optional<Humanoid> body = HumanoidOf(armature);
  if (!body) {
    return InvalidField("clip", "only a humanoid's takes can be prepared, and " +
                                    BonesByRole(armature).Fault(armature));
  }
  v1::Clip& clip = *rig.mutable_clips(*index);
  const SourceClip motion = MotionOf(clip);
  if (motion.length < kSecond / 1000) {
    return InvalidField("clip", Quoted(clip.name()) + " is a still pose");
  }
  const Take take = SampleTake(armature, *body, motion);
  const std::optional<Cycle> part = capture.loop ? FindCycle(take) : Cycle{0, take.size() - 1};
  if (!part) {
    return InvalidField("loop", Quoted(clip.name()) +
                                    " never comes back to a pose at a steady speed, so it has no "
                                    "cycle to loop");
  }

  const std::vector<RootKey> roots = capture.loop ? LoopingRoot(take, *part) : FollowingRoot(take);
  const int steps = part->last - part->first;
  const Rerooter rerooter(armature, *body, motion);
  const auto pose_at = [&](int i) {
    return rerooter.OnTheSpot(take.frames[part->first + i].time, roots[i].recorded);
  };
  const LocalTransforms first = pose_at(0);
  const LocalTransforms last = pose_at(steps);
  TrackBaker baker(armature.skeleton);
  for (int i = 0; i <= steps; ++i) {
    LocalTransforms pose = pose_at(i);
    if (capture.loop) CloseSeam(first, last, static_cast<double>(i) / steps, pose);
    baker.Add(FromSeconds(i * take.interval), rerooter.Placed(pose, roots[i].played));
  }
  baker.WriteTo(clip);
  clip.set_duration(static_cast<float>(steps * take.interval));
  WriteCurves(take, *part, capture.loop, clip);
  if (!capture.loop) return "";
  return absl::StrFormat("%s loops its part from %.2f to %.2f s", Quoted(clip.name()),
                         ToSeconds(take.frames[part->first].time),
                         ToSeconds(take.frames[part->last].time));
}

}  // namespace posewire
