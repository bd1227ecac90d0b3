// The demo character's bones. He faces +Z with his left at +X, and each limb runs down its own -Y.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/runtime/math/transform.h"

namespace posewire::demo {

// Parents first.
enum Bone : uint8_t {
  kRoot,
  kHips,
  kSpine,
  kChest,
  kNeck,
  kHead,
  kPlume1,
  kPlume2,
  kPlume3,
  kShoulderL,
  kUpperArmL,
  kForearmL,
  kHandL,
  kShoulderR,
  kUpperArmR,
  kForearmR,
  kHandR,
  kSword,
  kThighL,
  kShinL,
  kFootL,
  kToeL,
  kThighR,
  kShinR,
  kFootR,
  kToeR,
  kBoneCount,
};

// The bones of one side of the body.
struct Side {
  // 1 on the left and -1 on the right: the direction of "outward" along X.
  double sign;
  Bone shoulder, upper_arm, forearm, hand, thigh, shin, foot, toe;
};

inline constexpr Side kLeft{1,       kShoulderL, kUpperArmL, kForearmL, kHandL,
                            kThighL, kShinL,     kFootL,     kToeL};
inline constexpr Side kRight{-1,      kShoulderR, kUpperArmR, kForearmR, kHandR,
                             kThighR, kShinR,     kFootR,     kToeR};

// Metres.
inline constexpr double kThighLength = 0.43;
inline constexpr double kShinLength = 0.42;
inline constexpr double kAnkleHeight = 0.08;
// The toe joint, from the ankle.
inline constexpr Vec3 kBallOfFoot{0, -0.055, 0.13};

struct BoneInfo {
  std::string name;
  // The root's is itself.
  Bone parent = kRoot;
  Transform rest;
};

const std::array<BoneInfo, kBoneCount>& Bones();

// Each bone relative to its parent.
using LocalPose = std::array<Transform, kBoneCount>;

LocalPose RestPose();

// The bone relative to the root's parent.
Transform InModel(const LocalPose& pose, Bone bone);

// Degrees about an axis. Positive turns tip the top forward, turn left, and tip the top right.
Quat Pitch(double degrees);
Quat Yaw(double degrees);
Quat Roll(double degrees);

}  // namespace posewire::demo
