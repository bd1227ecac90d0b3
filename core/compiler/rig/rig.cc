#include "core/compiler/rig/rig.h"

#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/compiler/rig/compound_scale.h"
#include "core/compiler/rig/keys.h"

namespace posewire {
namespace {

absl::Status AddName(const std::string& name, NameTable& names) {
  if (name.empty()) return InvalidField("name", "must not be empty");
  if (!names.Add(name)) return InvalidField("name", Quoted(name) + " is used twice");
  return absl::OkStatus();
}

absl::Status AddBone(const v1::Bone& bone, Skeleton& skeleton, NameTable& names) {
  POSEWIRE_RETURN_IF_ERROR(AddName(bone.name(), names));
  if (bone.has_parent() && bone.parent() >= skeleton.parents.size()) {
    return InvalidField("parent", "must be the index of an earlier bone");
  }
  POSEWIRE_RETURN_IF_ERROR(CheckVector("position", bone.position()));
  POSEWIRE_RETURN_IF_ERROR(CheckVector("scale", bone.scale()));
  Transform rest{ToVec3(bone.position())};
  if (bone.has_rotation()) {
    POSEWIRE_RETURN_IF_ERROR(CheckRotation("rotation", bone.rotation()));
    rest.rotation = Normalized(ToQuat(bone.rotation()));
  }
  if (bone.has_scale()) rest.scale = ToVec3(bone.scale());
  skeleton.parents.push_back(bone.has_parent() ? static_cast<int>(bone.parent()) : kNoBone);
  skeleton.rest.push_back(rest);
  return absl::OkStatus();
}

absl::Status LoadRoles(const v1::Rig& message, NameTable& bones) {
  std::vector<std::string> roles;
  NameTable taken;
  for (int i = 0; i < message.bones_size(); ++i) {
    const std::string& role = roles.emplace_back(message.bones(i).role());
    if (role.empty() || taken.Add(role)) continue;
    return InvalidField(ItemPath("bones", i) + ".role", Quoted(role) + " is used twice");
  }
  if (taken.size() > 0) bones.SetRoles(std::move(roles));
  return absl::OkStatus();
}

absl::Status AddTrack(const v1::Track& message, int bone_count,
                      std::set<std::pair<uint32_t, int>>& seen, SourceClip& clip) {
  if (message.bone() >= static_cast<uint32_t>(bone_count)) {
    return InvalidField(
        "bone", absl::StrCat("is ", message.bone(), ", but the rig has ", bone_count, " bones"));
  }
  if (message.property() == v1::PROPERTY_UNSPECIFIED) {
    return InvalidField("property", "must be position, rotation or scale");
  }
  if (!seen.emplace(message.bone(), message.property()).second) {
    return InvalidField("property", "has an earlier track for the same bone");
  }
  POSEWIRE_RETURN_IF_ERROR(Within(
      "keys", CheckKeys(message.keys(), message.property() == v1::PROPERTY_ROTATION ? 4 : 3)));
  clip.tracks.push_back(ToTrack(message));
  return absl::OkStatus();
}

absl::Status AddCurve(const v1::CurveTrack& message, NameTable& names, SourceClip& clip) {
  POSEWIRE_RETURN_IF_ERROR(AddName(message.name(), names));
  POSEWIRE_RETURN_IF_ERROR(Within("keys", CheckKeys(message.keys(), 1)));
  clip.curves.push_back({message.name(), ToCurve(message.keys())});
  return absl::OkStatus();
}

absl::Status LoadClip(const v1::Clip& message, int bone_count, NameTable& names, SourceClip& clip) {
  POSEWIRE_RETURN_IF_ERROR(AddName(message.name(), names));
  POSEWIRE_RETURN_IF_ERROR(CheckRange("duration", message.duration(), 0, kLongestSeconds));
  clip.length = FromAssetSeconds(message.duration());
  std::set<std::pair<uint32_t, int>> seen;
  for (int i = 0; i < message.tracks_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("tracks", i), AddTrack(message.tracks(i), bone_count, seen, clip)));
  }
  NameTable curve_names;
  for (int i = 0; i < message.curves_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("curves", i), AddCurve(message.curves(i), curve_names, clip)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Rig>> Rig::Load(const v1::Rig& message, std::string id) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFieldsDeeply(message));
  if (message.bones().empty() || message.bones_size() > kMaxBones) {
    return InvalidField("bones", absl::StrCat("a rig needs from 1 to ", kMaxBones,
                                              " bones, but has ", message.bones_size()));
  }
  auto rig = std::make_shared<Rig>();
  rig->id_ = std::move(id);
  for (int i = 0; i < message.bones_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("bones", i), AddBone(message.bones(i), rig->skeleton_, rig->bone_names_)));
  }
  rig->bone_names_.AcceptBareBoneNames();
  POSEWIRE_RETURN_IF_ERROR(LoadRoles(message, rig->bone_names_));
  const double noise = ScaleNoise(rig->skeleton_);
  for (Transform& rest : rig->skeleton_.rest)
    rest.scale = WithoutNoise(rest.scale, kUnitScale, noise);

  for (int i = 0; i < message.clips_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("clips", i), LoadClip(message.clips(i), message.bones_size(),
                                              rig->clip_names_, rig->clips_.emplace_back())));
  }
  POSEWIRE_RETURN_IF_ERROR(CheckCompoundScale(message));
  return rig;
}

size_t Rig::MemoryBytes() const {
  size_t bytes = skeleton_.size() * (sizeof(Transform) + sizeof(int) + 2 * sizeof(std::string));
  for (const SourceClip& clip : clips_) {
    for (const Track& track : clip.tracks) {
      bytes += sizeof(track) + track.times.capacity() * sizeof(Time) +
               track.values.capacity() * sizeof(float);
    }
    for (const SourceCurve& curve : clip.curves) {
      bytes += sizeof(curve) + curve.curve.keys.capacity() * sizeof(Curve::Key);
    }
  }
  return bytes;
}

}  // namespace posewire
