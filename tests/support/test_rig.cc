#include "tests/support/test_rig.h"

#include <stdexcept>
#include <utility>

#include "core/base/messages.h"
#include "core/runtime/math/portable.h"

namespace posewire::test {
namespace {

v1::Keys& AddKeys(v1::Rig& rig, const std::string& bone, v1::Property property,
                  const std::vector<double>& times, v1::Interpolation interpolation) {
  v1::Track& track = *rig.mutable_clips()->rbegin()->add_tracks();
  track.set_bone(BoneIndex(rig, bone));
  track.set_property(property);
  v1::Keys& keys = *track.mutable_keys();
  keys.set_interpolation(interpolation);
  for (const double time : times) keys.add_times(static_cast<float>(time));
  return keys;
}

void AddValues(v1::Keys& keys, std::initializer_list<double> values) {
  for (const double value : values) keys.add_values(static_cast<float>(value));
}

Quat Degrees(const Vec3& axis, double degrees) {
  return AboutAxis(axis, degrees * kRadiansPerDegree);
}

void AddBody(v1::Rig& rig) {
  AddBone(rig, "root", "", {});
  AddBone(rig, "hips", "root", {{0, 1, 0}});
  AddBone(rig, "spine", "hips", {{0, 0.25, 0}});
  AddBone(rig, "chest", "spine", {{0, 0.25, 0}});
  AddBone(rig, "head", "chest", {{0, 0.25, 0}});
  AddBone(rig, "arm", "chest", {{0.25, 0, 0}});
  AddBone(rig, "forearm", "arm", {{0.25, 0, 0}});
  AddBone(rig, "hand", "forearm", {{0.25, 0, 0}});
  AddBone(rig, "thigh", "hips", {{0.125, 0, 0}});
  AddBone(rig, "shin", "thigh", {{0, -0.5, 0}});
  AddBone(rig, "foot", "shin", {{0, -0.5, 0}});
}

void AddBodyClips(v1::Rig& rig) {
  AddClip(rig, "rest", 1);
  AddClip(rig, "still", 0);
  AddPositions(rig, "head", {0}, {{0, 0.25, 1}});
  AddClip(rig, "shift", 1);
  for (const v1::Bone& bone : rig.bones()) {
    AddPositions(rig, bone.name(), {0}, {ToVec3(bone.position()) + Vec3{0, 0, 1}});
  }
  AddClip(rig, "lean", 1);
  AddRotations(rig, "hips", {0}, {Degrees({0, 0, 1}, 90)});
  AddClip(rig, "twist", 1);
  for (const char* bone : {"spine", "chest", "head", "arm", "forearm"}) {
    AddRotations(rig, bone, {0}, {Degrees({0, 1, 0}, 60)});
  }
  AddClip(rig, "wave", 1);
  AddRotations(rig, "arm", {0, 1}, {{}, Degrees({0, 0, 1}, 90)});
  AddClip(rig, "walk", 1);
  AddPositions(rig, "root", {0, 1}, {{}, {0, 0, 2}});
  AddClip(rig, "strafe", 1);
  AddPositions(rig, "root", {0, 1}, {{}, {1, 0, 0}});
  AddClip(rig, "corner", 1);
  AddPositions(rig, "root", {0, 1}, {{}, {0, 0, 1}});
  AddRotations(rig, "root", {0, 1}, {{}, Degrees({0, 1, 0}, 90)});
}

void AddDial(v1::Rig& rig, const std::string& clip, double duration) {
  AddBone(rig, "dial_" + clip, "root", {});
  AddClip(rig, clip, duration);
  AddPositions(rig, "dial_" + clip, {0, duration}, {{1, 0, 0}, {1, duration, 0}});
}

}  // namespace

v1::Rig TestRig() {
  v1::Rig rig;
  AddBody(rig);
  AddBodyClips(rig);
  for (const char* clip : {"a", "b", "c"}) AddDial(rig, clip, 4);
  AddDial(rig, "one", 1);
  AddDial(rig, "two", 2);
  return rig;
}

int BoneIndex(const v1::Rig& rig, const std::string& bone) {
  for (int i = 0; i < rig.bones_size(); ++i) {
    if (rig.bones(i).name() == bone) return i;
  }
  throw std::invalid_argument("the rig has no bone " + bone);
}

void AddBone(v1::Rig& rig, const std::string& name, const std::string& parent,
             const Transform& rest) {
  v1::Bone& bone = *rig.add_bones();
  bone.set_name(name);
  if (!parent.empty()) bone.set_parent(BoneIndex(rig, parent));
  Write(rest.position, bone.mutable_position());
  Write(rest.rotation, bone.mutable_rotation());
  Write(rest.scale, bone.mutable_scale());
}

void AddClip(v1::Rig& rig, const std::string& name, double duration) {
  v1::Clip& clip = *rig.add_clips();
  clip.set_name(name);
  clip.set_duration(duration);
}

void AddPositions(v1::Rig& rig, const std::string& bone, const std::vector<double>& times,
                  const std::vector<Vec3>& values, v1::Interpolation interpolation) {
  v1::Keys& keys = AddKeys(rig, bone, v1::PROPERTY_POSITION, times, interpolation);
  for (const Vec3& v : values) AddValues(keys, {v.x, v.y, v.z});
}

void AddRotations(v1::Rig& rig, const std::string& bone, const std::vector<double>& times,
                  const std::vector<Quat>& values, v1::Interpolation interpolation) {
  v1::Keys& keys = AddKeys(rig, bone, v1::PROPERTY_ROTATION, times, interpolation);
  for (const Quat& q : values) AddValues(keys, {q.x, q.y, q.z, q.w});
}

void AddScales(v1::Rig& rig, const std::string& bone, const std::vector<double>& times,
               const std::vector<Vec3>& values, v1::Interpolation interpolation) {
  v1::Keys& keys = AddKeys(rig, bone, v1::PROPERTY_SCALE, times, interpolation);
  for (const Vec3& v : values) AddValues(keys, {v.x, v.y, v.z});
}

}  // namespace posewire::test
