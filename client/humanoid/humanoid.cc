#include "client/humanoid/humanoid.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/names.h"

namespace posewire {

std::string FingerRole(int side, int finger, int joint) {
  constexpr std::array kOfThumb = {"_metacarpal", "_proximal", "_distal"};
  constexpr std::array kOfOthers = {"_proximal", "_intermediate", "_distal"};
  return absl::StrCat(kSides[side], kFingers[finger], (finger == 0 ? kOfThumb : kOfOthers)[joint]);
}

std::vector<std::pair<std::string, int*>> Humanoid::Roles() {
  std::vector<std::pair<std::string, int*>> roles = {{"hips", &hips}, {"head", &head}};
  for (int side = 0; side < 2; ++side) {
    const std::string prefix = kSides[side];
    roles.insert(roles.end(), {{prefix + "upper_arm", &arms[side].upper},
                               {prefix + "lower_arm", &arms[side].lower},
                               {prefix + "hand", &arms[side].end},
                               {prefix + "upper_leg", &legs[side].upper},
                               {prefix + "lower_leg", &legs[side].lower},
                               {prefix + "foot", &legs[side].end}});
  }
  return roles;
}

std::vector<std::string> Humanoid::MissingRoles() const {
  std::vector<std::string> missing;
  Humanoid copy = *this;
  for (const auto& [role, bone] : copy.Roles()) {
    if (*bone == kNoBone && !role.ends_with("hand")) missing.push_back(role);
  }
  return missing;
}

std::string Humanoid::Fault(const Armature& armature) const {
  if (const std::vector<std::string> missing = MissingRoles(); !missing.empty()) {
    return "no bone was found for " + absl::StrJoin(missing, ", ");
  }
  const std::vector<Vec3> at = armature.Positions(armature.skeleton.rest);
  std::vector<std::pair<int, int>> links = {{hips, head}};
  for (const LimbBones& limb : {arms[0], arms[1], legs[0], legs[1]}) {
    links.insert(links.end(), {{hips, limb.upper}, {limb.upper, limb.lower}});
    if (limb.end != kNoBone) links.emplace_back(limb.lower, limb.end);
  }
  for (const auto& [above, below] : links) {
    const bool apart = Length(at[above] - at[below]) > 1e-6;
    if (apart && armature.IsBelow(below, above)) continue;
    return absl::StrCat(Quoted(armature.names[below]),
                        apart ? " does not hang below " : " is at the same place as ",
                        Quoted(armature.names[above]));
  }
  return "";
}

double Humanoid::LegLength(std::span<const Vec3> at) const {
  double both = 0;
  for (const LimbBones& leg : legs) {
    both += Length(at[leg.upper] - at[leg.lower]) + Length(at[leg.lower] - at[leg.end]);
  }
  return both / 2;
}

double Humanoid::Height(std::span<const Vec3> at) const {
  // An adult's ankle and skull add about a sixth.
  return (LegLength(at) + Length(at[head] - Pelvis(at))) * 1.16;
}

Humanoid BonesByRole(const Armature& armature) {
  Humanoid body;
  for (const auto& [role, bone] : body.Roles()) *bone = armature.WithRole(role);
  return body;
}

std::optional<Humanoid> HumanoidOf(const Armature& armature) {
  const Humanoid body = BonesByRole(armature);
  return body.Fault(armature).empty() ? std::optional(body) : std::nullopt;
}

}  // namespace posewire
