#include "tests/core/reference/naive_pose.h"

#include <algorithm>
#include <cmath>

#include "core/base/messages.h"
#include "core/runtime/math/portable.h"

namespace posewire::naive {
namespace {

Bone BlendBone(const Bone& a, const Bone& b, double weight) {
  return {posewire::Blend(a.local, b.local, weight), Lerp(a.own_scale, b.own_scale, weight),
          Lerp(a.velocity, b.velocity, weight), Lerp(a.heading, b.heading, weight),
          Lerp(a.driven, b.driven, weight)};
}

// The quaternion of the diagonal matrix of a scale's signs, negated if it mirrors.
Quat TurnOfSigns(const Vec3& scale) {
  const double mirror = std::copysign(1.0, scale.x * scale.y * scale.z);
  const double x = std::copysign(1.0, scale.x) * mirror;
  const double y = std::copysign(1.0, scale.y) * mirror;
  const double z = std::copysign(1.0, scale.z) * mirror;
  return {(1 + x - y - z) / 4, (1 - x + y - z) / 4, (1 - x - y + z) / 4, (1 + x + y + z) / 4};
}

double BoneWeight(const v1::Rig& rig, const v1::MultiBlendPerBoneNode::Mask& mask, int bone) {
  for (int above = bone; above >= 0; above = Parent(rig, above)) {
    for (const auto& branch : mask.branches()) {
      if (branch.bone() != rig.bones(above).name()) continue;
      const double increase = branch.has_weight_increase() ? branch.weight_increase() : 1;
      return std::clamp(BoneWeight(rig, mask, Parent(rig, bone)) + increase, 0.0, 1.0);
    }
  }
  return 0;
}

}  // namespace

int Parent(const v1::Rig& rig, int bone) {
  return rig.bones(bone).has_parent() ? static_cast<int>(rig.bones(bone).parent()) : -1;
}

int BoneNamed(const v1::Rig& rig, const std::string& name) {
  int bone = 0;
  while (rig.bones(bone).name() != name) ++bone;
  return bone;
}

Pose RestPose(const v1::Rig& rig) {
  Pose pose;
  for (const v1::Bone& bone : rig.bones()) {
    pose.push_back(
        {{ToVec3(bone.position()), Normalized(ToQuat(bone.rotation())), ToVec3(bone.scale())}});
  }
  return pose;
}

Quat FrameAbove(const v1::Rig& rig, const Pose& pose, int bone) {
  const int parent = Parent(rig, bone);
  if (parent < 0) return {};
  const Transform& local = pose[parent].local;
  return FrameAbove(rig, pose, parent) * local.rotation * TurnOfSigns(local.scale);
}

Quat ModelRotation(const v1::Rig& rig, const Pose& pose, int bone) {
  return FrameAbove(rig, pose, bone) * pose[bone].local.rotation;
}

Affine MatrixAbove(const v1::Rig& rig, const Pose& pose, int bone) {
  const int parent = Parent(rig, bone);
  return parent < 0 ? Affine{} : MatrixAbove(rig, pose, parent) * ToAffine(pose[parent].local);
}

std::vector<Affine> ModelMatrices(const v1::Rig& rig, const Pose& pose) {
  std::vector<Affine> matrices;
  matrices.reserve(pose.size());
  for (int i = 0; i < rig.bones_size(); ++i) {
    matrices.push_back(MatrixAbove(rig, pose, i) * ToAffine(pose[i].local) *
                       ToAffine({{}, {}, pose[i].own_scale}));
  }
  return matrices;
}

bool NearlyOpposite(const Quat& a, const Quat& b) { return std::abs(Dot(a, b)) < 0.02; }

Vec3 RotationVector(const Quat& rotation) {
  const Quat q = AlignedWith(rotation, {});
  const Vec3 axis{q.x, q.y, q.z};
  return NormalizedOr(axis, {}) * (2 * std::atan2(Length(axis), q.w));
}

Quat FromRotationVector(const Vec3& vector) {
  return AboutAxis(NormalizedOr(vector, {1, 0, 0}), Length(vector));
}

bool Alike(const Pose& a, const Pose& b, double degrees, double distance) {
  if (a.empty() || b.empty()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    const Transform& from = a[i].local;
    const Transform& to = b[i].local;
    const double radians = Length(RotationVector(to.rotation * Inverse(from.rotation)));
    if (radians > degrees * kRadiansPerDegree || Length(to.position - from.position) > distance ||
        Length(to.scale - from.scale) > distance) {
      return false;
    }
  }
  return true;
}

Pose Frozen(Pose pose) {
  for (Bone& bone : pose) bone.velocity = bone.heading = bone.driven = {};
  return pose;
}

Pose Blend(const Pose& a, const Pose& b, double weight) {
  if (weight <= 0) return a;
  if (weight >= 1) return b;
  if (a.empty() || b.empty()) return {};
  Pose result;
  for (size_t i = 0; i < a.size(); ++i) {
    if (NearlyOpposite(a[i].local.rotation, b[i].local.rotation)) return {};
    result.push_back(BlendBone(a[i], b[i], weight));
  }
  return result;
}

void Mix::Add(const Pose& pose, double weight) {
  sum_ += weight;
  pose_ = Blend(pose_, pose, weight / sum_);
}

Pose Mask(const v1::Rig& rig, const Pose& under, const Pose& over,
          const v1::MultiBlendPerBoneNode::Mask& mask, double weight, bool mesh_space) {
  if (under.empty() || over.empty()) return {};
  Pose result;
  for (int i = 0; i < rig.bones_size(); ++i) {
    const double own = BoneWeight(rig, mask, i);
    const bool converts =
        mesh_space && std::abs(own - BoneWeight(rig, mask, Parent(rig, i))) > 1e-5;
    const Quat from = converts ? ModelRotation(rig, under, i) : under[i].local.rotation;
    const Quat to = converts ? ModelRotation(rig, over, i) : over[i].local.rotation;
    if (own > 0 && NearlyOpposite(from, to)) return {};
    result.push_back(BlendBone(under[i], over[i], weight * own));
    if (!converts) continue;
    result[i].local.rotation = Inverse(FrameAbove(rig, result, i)) * Nlerp(from, to, weight * own);
  }
  return result;
}

Pose Difference(const Pose& pose, const Pose& reference) {
  Pose result;
  for (size_t i = 0; i < pose.size(); ++i) {
    const auto& [position, rotation, scale] = reference[i].local;
    const Transform& to = pose[i].local;
    result.push_back({{to.position - position, Inverse(rotation) * to.rotation,
                       to.scale * Vec3{1 / scale.x, 1 / scale.y, 1 / scale.z}}});
  }
  return result;
}

Pose Add(const Pose& base, const Pose& difference, double weight) {
  const Pose part = Blend(Pose(base.size()), difference, weight);
  if (base.empty() || part.empty()) return {};
  Pose result = base;
  for (size_t i = 0; i < base.size(); ++i) {
    const Transform& from = base[i].local;
    const Transform& by = part[i].local;
    result[i].local = {from.position + by.position, from.rotation * by.rotation,
                       from.scale * by.scale};
  }
  return result;
}

}  // namespace posewire::naive
