#include "client/humanoid/armature.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/messages.h"
#include "core/compiler/rig/keys.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

// What the bone's ancestors add to its rotation.
Quat RotationAbove(const Armature& armature, std::span<const Transform> pose, int bone) {
  Quat above;
  for (int up = armature.parent(bone); up != kNoBone; up = armature.parent(up)) {
    above = InheritedRotation(pose[up].rotation, pose[up].scale) * above;
  }
  return above;
}

}  // namespace

void Armature::Add(std::string name, int parent, Transform rest, std::string role) {
  if (parent != kNoBone) children[parent].push_back(size());
  rest.rotation = Normalized(rest.rotation);
  skeleton.parents.push_back(parent);
  skeleton.rest.push_back(rest);
  names.push_back(std::move(name));
  roles.push_back(std::move(role));
  children.emplace_back();
}

int Armature::WithRole(std::string_view role) const {
  const auto found = std::ranges::find(roles, role);
  return found == roles.end() || role.empty() ? kNoBone : static_cast<int>(found - roles.begin());
}

bool Armature::IsBelow(int bone, int ancestor) const {
  if (ancestor == kNoBone || bone <= ancestor) return false;
  while (bone > ancestor) bone = parent(bone);
  return bone == ancestor;
}

int Armature::CommonAncestor(int one, int other) const {
  while (one != other) {
    int& later = one > other ? one : other;
    later = parent(later);
  }
  return one;
}

std::vector<int> Armature::Between(int ancestor, int bone) const {
  std::vector<int> path;
  if (!IsBelow(bone, ancestor)) return path;
  for (int up = parent(bone); up != ancestor; up = parent(up)) path.push_back(up);
  std::ranges::reverse(path);
  return path;
}

LocalTransforms Armature::Sample(const SourceClip& clip, Time time) const {
  LocalTransforms pose(size());
  clip.Sample(skeleton, time, pose);
  return pose;
}

std::vector<Vec3> Armature::Positions(std::span<const Transform> pose) const {
  std::vector<Vec3> positions(size());
  std::ranges::transform(ModelMatrices(skeleton, pose), positions.begin(), &Affine::position);
  return positions;
}

Vec3 Armature::Position(std::span<const Transform> pose, int bone) const {
  Vec3 point;
  for (; bone != kNoBone; bone = parent(bone)) {
    point = pose[bone].position + Rotate(pose[bone].rotation, point * pose[bone].scale);
  }
  return point;
}

Quat Armature::Rotation(std::span<const Transform> pose, int bone) const {
  return RotationAbove(*this, pose, bone) * pose[bone].rotation;
}

void Armature::SetPosition(std::span<Transform> pose, int bone, const Vec3& position) const {
  const std::optional<Affine> to_parent = Inverse(ModelMatrix(skeleton, pose, parent(bone)));
  if (to_parent) pose[bone].position = TransformPoint(*to_parent, position);
}

void Armature::SetRotation(std::span<Transform> pose, int bone, const Quat& rotation) const {
  pose[bone].rotation = Normalized(Inverse(RotationAbove(*this, pose, bone)) * rotation);
}

Armature ArmatureOf(const v1::Rig& rig) {
  Armature armature;
  for (const v1::Bone& bone : rig.bones()) {
    Transform rest{ToVec3(bone.position())};
    if (bone.has_rotation()) rest.rotation = ToQuat(bone.rotation());
    if (bone.has_scale()) rest.scale = ToVec3(bone.scale());
    armature.Add(bone.name(), bone.has_parent() ? static_cast<int>(bone.parent()) : kNoBone, rest,
                 bone.role());
  }
  return armature;
}

SourceClip MotionOf(const v1::Clip& clip) {
  SourceClip motion{.length = FromAssetSeconds(clip.duration())};
  for (const v1::Track& track : clip.tracks()) motion.tracks.push_back(ToTrack(track));
  return motion;
}

double HeadingOf(const Vec3& left) { return Atan2(-left.z, left.x); }

Quat Aligning(const Vec3& first, const Vec3& first_to, const Vec3& second, const Vec3& second_to) {
  const Quat swing = ShortestArc(NormalizedOr(first, first_to), first_to);
  const Vec3 from = Across(Rotate(swing, second), first_to);
  const Vec3 to = Across(second_to, first_to);
  return AboutAxis(first_to, Atan2(Dot(Cross(from, to), first_to), Dot(from, to))) * swing;
}

}  // namespace posewire
