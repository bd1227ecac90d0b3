// What a bone's name says of its place in a body, in the conventions of Mixamo, Unreal, Rigify,
// Biped, HumanIK, CMU and their like.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/humanoid/humanoid.h"

namespace posewire {

struct BoneName {
  explicit BoneName(std::string_view name);

  // It marks where its parent ends, and is no joint.
  bool IsTip() const;
  // It spreads a limb's twist over the skin.
  bool IsTwist() const;

  // An index into kSides.
  std::optional<int> side;
  // In lower case, such as `forearm` for `mixamorig:LeftForeArm`; empty if it names no body part.
  std::string_view part;
  // A tip, a twist bone, a control or an attachment, even if it is named after a part.
  bool helper = false;
  // In lower case, without the side.
  std::vector<std::string> words;
};

// The limbs and the head, as far as names tell them. `names` has one for each bone.
Humanoid BonesByName(const Armature& armature, std::span<const BoneName> names);

}  // namespace posewire
