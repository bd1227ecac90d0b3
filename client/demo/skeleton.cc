#include "client/demo/skeleton.h"

#include "core/runtime/math/portable.h"

namespace posewire::demo {
namespace {

using BoneTable = std::array<BoneInfo, kBoneCount>;

void AddLimbs(const Side& side, const std::string& suffix, BoneTable& bones) {
  const double out = side.sign;
  bones[side.shoulder] = {"shoulder" + suffix, kChest, {{0.04 * out, 0.19, 0}}};
  bones[side.upper_arm] = {
      "upper_arm" + suffix, side.shoulder, {{0.165 * out, 0, 0}, Roll(30 * out)}};
  bones[side.forearm] = {"forearm" + suffix, side.upper_arm, {{0, -0.29, 0}}};
  bones[side.hand] = {"hand" + suffix, side.forearm, {{0, -0.26, 0}}};
  bones[side.thigh] = {"thigh" + suffix, kHips, {{0.095 * out, -0.05, 0}}};
  bones[side.shin] = {"shin" + suffix, side.thigh, {{0, -kThighLength, 0}}};
  bones[side.foot] = {"foot" + suffix, side.shin, {{0, -kShinLength, 0}}};
  bones[side.toe] = {"toe" + suffix, side.foot, {kBallOfFoot}};
}

BoneTable MakeBones() {
  BoneTable bones;
  bones[kRoot] = {"root"};
  bones[kHips] = {"hips", kRoot, {{0, 0.98, 0}}};
  bones[kSpine] = {"spine", kHips, {{0, 0.10, 0}}};
  bones[kChest] = {"chest", kSpine, {{0, 0.17, 0}}};
  bones[kNeck] = {"neck", kChest, {{0, 0.25, -0.01}}};
  bones[kHead] = {"head", kNeck, {{0, 0.08, 0.01}}};
  bones[kPlume1] = {"plume_1", kHead, {{0, 0.205, -0.02}, Pitch(-62)}};
  bones[kPlume2] = {"plume_2", kPlume1, {{0, 0.10, 0}, Pitch(-55)}};
  bones[kPlume3] = {"plume_3", kPlume2, {{0, 0.10, 0}, Pitch(-40)}};
  // The blade runs up the bone's +Y, which leaves the fist forward and 25 degrees down.
  bones[kSword] = {"sword", kHandR, {{0, -0.065, 0}, Pitch(115)}};
  AddLimbs(kLeft, "_l", bones);
  AddLimbs(kRight, "_r", bones);
  return bones;
}

}  // namespace

const std::array<BoneInfo, kBoneCount>& Bones() {
  static const BoneTable kBones = MakeBones();
  return kBones;
}

LocalPose RestPose() {
  LocalPose pose;
  for (size_t bone = 0; bone < kBoneCount; ++bone) pose[bone] = Bones()[bone].rest;
  return pose;
}

Transform InModel(const LocalPose& pose, Bone bone) {
  if (bone == kRoot) return pose[kRoot];
  const Transform parent = InModel(pose, Bones()[bone].parent);
  return {parent.position + Rotate(parent.rotation, pose[bone].position),
          parent.rotation * pose[bone].rotation};
}

Quat Pitch(double degrees) { return AboutAxis({1, 0, 0}, degrees * kRadiansPerDegree); }
Quat Yaw(double degrees) { return AboutAxis({0, 1, 0}, degrees * kRadiansPerDegree); }
Quat Roll(double degrees) { return AboutAxis({0, 0, 1}, degrees * kRadiansPerDegree); }

}  // namespace posewire::demo
