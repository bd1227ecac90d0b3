// The bones of a body with two legs, two arms and a head. Roles are those of VRM 1.0, in snake
// case.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/humanoid/armature.h"

namespace posewire {

// The prefixes of roles, in the order of every array by side.
inline constexpr std::array<const char*, 2> kSides = {"left_", "right_"};
inline constexpr std::array<const char*, 5> kFingers = {"thumb", "index", "middle", "ring",
                                                        "little"};

// `joint` counts from 0 at the palm to 2. Finger 0 is the thumb.
std::string FingerRole(int side, int finger, int joint);

// An arm or a leg. Other bones may lie between these.
struct LimbBones {
  int upper = kNoBone;
  int lower = kNoBone;
  // The hand, which a humanoid may lack, or the foot.
  int end = kNoBone;
};

struct Humanoid {
  // Each role here, with its bone.
  std::vector<std::pair<std::string, int*>> Roles();

  // Of the roles that every humanoid has, those without a bone.
  std::vector<std::string> MissingRoles() const;

  // Empty if no role is missing, each bone hangs below the one that it should, and the limbs have a
  // length. Otherwise it says what is wrong.
  std::string Fault(const Armature& armature) const;

  // These take every bone's position in model space.
  Vec3 Pelvis(std::span<const Vec3> at) const {
    return (at[legs[0].upper] + at[legs[1].upper]) / 2;
  }
  Vec3 Ankles(std::span<const Vec3> at) const { return (at[legs[0].end] + at[legs[1].end]) / 2; }
  Vec3 Left(std::span<const Vec3> at) const {
    return Towards(at[legs[1].upper], at[legs[0].upper]);
  }
  // From hip to knee to ankle, as the mean of both legs.
  double LegLength(std::span<const Vec3> at) const;
  // From sole to crown when standing straight: an estimate, since neither is a bone.
  double Height(std::span<const Vec3> at) const;

  int hips = kNoBone;
  int head = kNoBone;
  std::array<LimbBones, 2> arms;
  std::array<LimbBones, 2> legs;
};

// The bones that have those roles, whether or not they make a humanoid.
Humanoid BonesByRole(const Armature& armature);

// Nothing unless they do.
std::optional<Humanoid> HumanoidOf(const Armature& armature);

}  // namespace posewire
