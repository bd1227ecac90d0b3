#include "tests/core/reference/naive_controls.h"

#include <algorithm>
#include <cmath>

#include "core/base/messages.h"
#include "core/runtime/math/portable.h"
#include "tests/core/reference/naive_keys.h"

namespace posewire::naive {
namespace {

// -1 outside the chain.
int DepthBelow(const v1::Rig& rig, const std::string& start, int bone) {
  for (int depth = 0; bone >= 0; bone = Parent(rig, bone), ++depth) {
    if (rig.bones(bone).name() == start) return depth;
  }
  return -1;
}

// A model-space direction of the rest pose, in a bone's own space.
Vec3 AtRest(const v1::Rig& rig, int bone, const Vec3& direction) {
  const Pose rest = RestPose(rig);
  const Affine matrix = MatrixAbove(rig, rest, bone) * ToAffine(rest[bone].local);
  return TransformDirection(*Inverse(matrix), direction);
}

bool IsSheared(const Affine& m) {
  return std::abs(Dot(m.x, m.y)) + std::abs(Dot(m.y, m.z)) + std::abs(Dot(m.z, m.x)) > 1e-4;
}

}  // namespace

Pose GradualScale(const v1::Rig& rig, Pose pose, const v1::GradualScaleJointsNode& node,
                  double maximum_depth, double alpha) {
  int end = 0;
  for (int i = 0; i < rig.bones_size(); ++i) {
    end = std::max(end, DepthBelow(rig, node.chain_start(), i));
  }
  if (maximum_depth >= 0) end = std::min(end, static_cast<int>(maximum_depth));
  const double last_time = node.curve().keys().rbegin()->time();
  for (int i = 0; i < static_cast<int>(pose.size()); ++i) {
    const int depth = DepthBelow(rig, node.chain_start(), i);
    if (depth < 0 || (depth > end && !node.continuous_scale())) continue;
    const double time = end == 0 ? 0 : last_time * std::min(depth, end) / end;
    const double factor = 1 + alpha * (CurveAt(node.curve(), time) - 1);
    pose[i].own_scale =
        pose[i].own_scale *
        Vec3{node.mask_x() ? 1 : factor, node.mask_y() ? 1 : factor, node.mask_z() ? 1 : factor};
  }
  return pose;
}

Pose LookAt(const v1::Rig& rig, Pose pose, const v1::LookAtNode& node, const Vec3& target,
            double max_degrees, double alpha) {
  const int bone = BoneNamed(rig, node.bone());
  Transform& local = pose[bone].local;
  const Vec3 axis = node.has_axis() ? ToVec3(node.axis()) : AtRest(rig, bone, {0, 0, 1});

  // These are in the bone's space, before its scale.
  const Vec3 forward = NormalizedOr(axis * local.scale, {});
  const Vec3 above = NormalizedOr(AtRest(rig, bone, {0, 1, 0}) * local.scale, {});
  const Vec3 up = NormalizedOr(Rejection(above, forward), {});
  const Vec3 left = Cross(up, forward);
  const Vec3 seen = TransformPoint(*Inverse(MatrixAbove(rig, pose, bone)), target);
  Vec3 direction = NormalizedOr(Rotate(Inverse(local.rotation), seen - local.position), {});

  const double limit = max_degrees * kRadiansPerDegree;
  if (Dot(direction, forward) < std::cos(limit)) {
    if (Dot(direction, forward) < -0.9) return {};  // Nearly behind.
    direction = forward * std::cos(limit) +
                NormalizedOr(Rejection(direction, forward), {}) * std::sin(limit);
  }
  const double yaw = std::atan2(Dot(direction, left), Dot(direction, forward));
  const double pitch = std::asin(std::clamp(Dot(direction, up), -1.0, 1.0));
  if (std::abs(pitch) > 70 * kRadiansPerDegree || std::abs(yaw) > 178 * kRadiansPerDegree)
    return {};
  local.rotation = local.rotation * AboutAxis(up, alpha * yaw) * AboutAxis(left, -alpha * pitch);
  return pose;
}

Pose TransformBone(const v1::Rig& rig, Pose pose, int bone, const BoneChange& change,
                   const std::optional<Quat>& axes, double alpha) {
  const Vec3 radians = change.degrees * kRadiansPerDegree;
  Quat turn = AboutAxis({0, 0, 1}, radians.z) * AboutAxis({0, 1, 0}, radians.y) *
              AboutAxis({1, 0, 0}, radians.x);

  // The translation is measured as if the ancestors had their rest scale.
  Pose unscaled = pose;
  const Pose rest = RestPose(rig);
  for (size_t i = 0; i < pose.size(); ++i) unscaled[i].local.scale = rest[i].local.scale;
  const Affine frame = MatrixAbove(rig, unscaled, bone);
  if (IsSheared(frame) || IsSheared(MatrixAbove(rig, pose, bone))) return {};
  Vec3 move =
      change.translation * Vec3{1 / Length(frame.x), 1 / Length(frame.y), 1 / Length(frame.z)};
  if (axes) {
    move = TransformDirection(*Inverse(frame), Rotate(*axes, change.translation));
    const Quat inward = Inverse(FrameAbove(rig, pose, bone)) * *axes;
    turn = inward * turn * Inverse(inward);
  }

  Transform& local = pose[bone].local;
  local = {local.position + move * alpha, Slerp({}, turn, alpha) * local.rotation,
           local.scale * Lerp(kUnitScale, change.scale, alpha)};
  return pose;
}

}  // namespace posewire::naive
