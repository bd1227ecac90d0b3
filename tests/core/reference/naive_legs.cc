#include "tests/core/reference/naive_legs.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/math/portable.h"
#include "tests/core/reference/naive_ik.h"

namespace posewire::naive {
namespace {

constexpr Vec3 kUp{0, 1, 0};

Vec3 PlaceOf(const v1::Rig& rig, const Pose& pose, int bone) {
  return TransformPoint(MatrixAbove(rig, pose, bone), pose[bone].local.position);
}

double LegLength(const v1::Rig& rig, const Pose& pose, int ankle) {
  const int knee = Parent(rig, ankle);
  return Length(PlaceOf(rig, pose, ankle) - PlaceOf(rig, pose, knee)) +
         Length(PlaceOf(rig, pose, knee) - PlaceOf(rig, pose, Parent(rig, knee)));
}

void TurnInModel(const v1::Rig& rig, Pose& pose, int bone, const Quat& turn) {
  pose[bone].local.rotation =
      Inverse(FrameAbove(rig, pose, bone)) * turn * ModelRotation(rig, pose, bone);
}

// Sinks the pelvis, from `drop` on, until the leg reaches, and then bends the leg.
Pose PutFoot(const v1::Rig& rig, Pose pose, const std::string& pelvis, const std::string& foot,
             const Vec3& target, double drop) {
  const int ankle = BoneNamed(rig, foot);
  const Vec3 hip = PlaceOf(rig, pose, Parent(rig, Parent(rig, ankle)));
  const double reach =
      std::max(Length(PlaceOf(rig, pose, ankle) - hip), 0.99 * LegLength(rig, pose, ankle));
  const auto too_high = [&] {
    return hip.y - drop > target.y && Length(hip - kUp * drop - target) > reach;
  };
  while (too_high()) drop += 1e-4;
  // Where the leg is nearly level, the least change in it would need a far larger drop.
  if (drop > 0 && std::abs(hip.y - drop - target.y) < reach / 2) return {};

  const int top = BoneNamed(rig, pelvis);
  drop = std::min(drop, LegLength(rig, RestPose(rig), ankle));
  pose[top].local.position = pose[top].local.position +
                             TransformDirection(*Inverse(MatrixAbove(rig, pose, top)), kUp * -drop);
  v1::TwoBoneIkNode ik;
  ik.set_end_bone(foot);
  ik.set_keep_end_rotation(true);
  return IfWellConditioned(
      [&](const Vec3& point) { return TwoBoneIk(rig, pose, ik, point, std::nullopt, 1); }, target);
}

double ShareOfTravelling(const Vec3& velocity) { return std::min(Length(velocity) / 0.1, 1.0); }

}  // namespace

Pose FootPlacement(const v1::Rig& rig, const Pose& pose, const v1::FootPlacementNode& node,
                   const Ground& ground, double alpha) {
  const Pose rest = RestPose(rig);
  const int ankle = BoneNamed(rig, node.feet(0).bone());
  const double leg = LegLength(rig, rest, ankle);
  const double offset = alpha * std::clamp(ground.height, -leg * 2 / 3, leg * 2 / 3);
  const Vec3 normal = NormalizedOr(ground.normal, kUp);
  const double tilt = alpha * std::min(std::acos(normal.y), kPi / 4);
  const double ankle_height = std::clamp(PlaceOf(rig, rest, ankle).y, 0.0, leg);
  const Vec3 target =
      PlaceOf(rig, pose, ankle) + kUp * (offset + ankle_height / std::cos(tilt) - ankle_height);

  Pose result =
      PutFoot(rig, pose, node.pelvis(), node.feet(0).bone(), target, std::max(-offset, 0.0));
  if (!result.empty()) {
    TurnInModel(rig, result, ankle,
                FromRotationVector(NormalizedOr(Cross(kUp, normal), {}) * tilt));
  }
  return result;
}

Pose OrientationWarping(const v1::Rig& rig, Pose pose, const v1::OrientationWarpingNode& node,
                        double degrees, double alpha) {
  const Vec3 heading = pose[0].heading;
  if (heading == Vec3{}) return pose;
  const double wanted =
      std::remainder(degrees * kRadiansPerDegree - std::atan2(heading.x, heading.z), 2 * kPi);
  if (std::abs(wanted) > 0.99 * kPi) return {};
  const double angle = std::clamp(wanted, -kPi / 2, kPi / 2) * alpha * ShareOfTravelling(heading);
  const Quat turn = AboutAxis(kUp, angle);

  const int pelvis = BoneNamed(rig, node.pelvis());
  const Quat above = FrameAbove(rig, pose, pelvis);
  pose[pelvis].local.position = Rotate(Inverse(above) * turn * above, pose[pelvis].local.position);
  TurnInModel(rig, pose, pelvis, turn);
  for (const std::string& bone : node.spine()) {
    TurnInModel(rig, pose, BoneNamed(rig, bone), AboutAxis(kUp, -angle / node.spine_size()));
  }
  pose[0].velocity = Rotate(turn, pose[0].velocity);
  pose[0].heading = Rotate(turn, heading);
  pose[0].driven = Rotate(turn, pose[0].driven);
  return pose;
}

Pose StrideWarping(const v1::Rig& rig, Pose pose, const v1::StrideWarpingNode& node, double speed,
                   double alpha) {
  const Vec3 velocity = pose[0].velocity + pose[0].driven * std::abs(speed);
  if (velocity == Vec3{}) return pose;
  const double scale = std::min(std::abs(speed) / Length(velocity), 2.0);
  const auto gain = [&](const Vec3& move) {
    const Vec3 along = NormalizedOr(velocity, {});
    return along * (Dot(move, along) * (scale - 1) * alpha * ShareOfTravelling(velocity));
  };
  for (Vec3* mean : {&pose[0].velocity, &pose[0].heading, &pose[0].driven})
    *mean = *mean + gain(*mean);

  // The foot's first child stands for its toe.
  const int ankle = BoneNamed(rig, node.feet(0));
  const Pose rest = RestPose(rig);
  Vec3 toe;
  for (int bone = rig.bones_size() - 1; bone > ankle; --bone) {
    if (Parent(rig, bone) == ankle) toe = rest[bone].local.position;
  }
  const auto contact = [&](const Pose& in) {
    return TransformPoint(ModelMatrices(rig, in)[ankle], toe);
  };
  return PutFoot(rig, pose, node.pelvis(), node.feet(0),
                 PlaceOf(rig, pose, ankle) + gain(contact(pose) - contact(rest)), 0);
}

}  // namespace posewire::naive
