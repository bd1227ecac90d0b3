#include "client/demo/stance.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire::demo {
namespace {

// The back of the sole, from the ankle.
constexpr Vec3 kHeel{0, -kAnkleHeight, -0.06};

Quat ToRotation(const Turn& turn, double share = 1) {
  return Yaw(turn.yaw * share) * Pitch(turn.pitch * share) * Roll(turn.roll * share);
}

void TurnInModel(Bone bone, const Quat& rotation, LocalPose& pose) {
  pose[bone].rotation = Inverse(InModel(pose, Bones()[bone].parent).rotation) * rotation;
}

// The angle of a triangle between sides `a` and `b`, in degrees.
double AngleBetween(double a, double b, double opposite) {
  const double cosine = std::clamp((a * a + b * b - opposite * opposite) / (2 * a * b), -1.0, 1.0);
  return Atan2(std::sqrt(1 - cosine * cosine), cosine) / kRadiansPerDegree;
}

void PlaceLeg(const Side& side, const Foot& foot, LocalPose& pose) {
  const Quat heading = Yaw(foot.toe_out * side.sign);
  const Quat tilted = heading * Pitch(foot.heel_up);
  const Vec3 pivot = foot.heel_up > 0 ? kBallOfFoot : kHeel;
  const Vec3 flat_ankle = foot.place * Vec3{side.sign, 1, 1} + Vec3{0, kAnkleHeight, 0};
  const Vec3 ankle = flat_ankle + Rotate(heading, pivot) - Rotate(tilted, pivot);

  // The knee bends toward the toes.
  const Vec3 reach = ankle - InModel(pose, side.thigh).position;
  const double length = Length(reach);
  const Quat straight = heading * ShortestArc({0, -1, 0}, Rotate(Inverse(heading), reach / length));
  TurnInModel(side.thigh, straight * Pitch(-AngleBetween(kThighLength, length, kShinLength)), pose);
  pose[side.shin].rotation = Pitch(180 - AngleBetween(kThighLength, kShinLength, length));
  TurnInModel(side.foot, tilted, pose);

  // The toes stay flat on the ground, and straighten once they leave it.
  const double grounded = std::clamp(1 - foot.place.y / 0.08, 0.0, 1.0);
  pose[side.toe].rotation = Pitch(-std::max(foot.heel_up, 0.0) * grounded);
}

void PlaceArm(const Side& side, const Arm& arm, LocalPose& pose) {
  // The shoulder shrugs as the arm passes level.
  const Quat shrug = Roll(side.sign * 0.18 * std::max(arm.swing - 70, 0.0));
  pose[side.shoulder].rotation = shrug;
  pose[side.upper_arm].rotation = Inverse(shrug) * Yaw(arm.turn * side.sign) *
                                  Roll(arm.spread * side.sign) * Pitch(-arm.swing) *
                                  Yaw(-arm.twist * side.sign);
  pose[side.forearm].rotation = Pitch(-arm.elbow);
  pose[side.hand].rotation = Pitch(arm.wrist);
}

void Aim(const Turn& aim, LocalPose& pose) {
  const LocalPose before = pose;
  const auto turn = [&](Bone bone, double share) {
    TurnInModel(bone, ToRotation(aim, share) * InModel(before, bone).rotation, pose);
  };
  turn(kSpine, 0.25);
  turn(kChest, 0.55);
  turn(kNeck, 0.8);
  turn(kHead, 1);
  turn(kUpperArmR, 1);
}

}  // namespace

Stance Mixed(Stance from, const Stance& to, double share) {
  from.hips_offset = Lerp(from.hips_offset, to.hips_offset, share);
  for (const auto part : {&Stance::hips, &Stance::torso, &Stance::head, &Stance::plume}) {
    for (const auto angle : {&Turn::pitch, &Turn::yaw, &Turn::roll}) {
      from.*part.*angle = Lerp(from.*part.*angle, to.*part.*angle, share);
    }
  }
  for (const auto arm : {&Stance::left_arm, &Stance::right_arm}) {
    for (const auto angle :
         {&Arm::swing, &Arm::spread, &Arm::turn, &Arm::twist, &Arm::elbow, &Arm::wrist}) {
      from.*arm.*angle = Lerp(from.*arm.*angle, to.*arm.*angle, share);
    }
  }
  return from;
}

LocalPose Solve(const Stance& stance) {
  LocalPose pose = RestPose();
  pose[kHips].position = pose[kHips].position + stance.hips_offset;
  pose[kHips].rotation = ToRotation(stance.hips);
  pose[kSpine].rotation = pose[kChest].rotation = ToRotation(stance.torso, 0.5);
  const Quat gaze = ToRotation(stance.head);
  TurnInModel(kNeck, Nlerp(InModel(pose, kChest).rotation, gaze, 0.5), pose);
  TurnInModel(kHead, gaze, pose);
  for (const Bone bone : {kPlume1, kPlume2, kPlume3}) {
    pose[bone].rotation = pose[bone].rotation * ToRotation(stance.plume);
  }
  PlaceArm(kLeft, stance.left_arm, pose);
  PlaceArm(kRight, stance.right_arm, pose);
  if (stance.aim.pitch != 0 || stance.aim.yaw != 0) Aim(stance.aim, pose);
  PlaceLeg(kLeft, stance.left_foot, pose);
  PlaceLeg(kRight, stance.right_foot, pose);
  pose[kRoot].position = {0, stance.rise, stance.travel};
  if (stance.heading != 0) pose[kRoot].rotation = Yaw(stance.heading);
  return pose;
}

}  // namespace posewire::demo
