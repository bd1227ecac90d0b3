#include "client/humanoid/bone_names.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/compiler/rig/name_parts.h"
#include "core/runtime/base/name_table.h"

namespace posewire {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// Each is one word of a name, or two that follow one another. The first that a name has counts.
constexpr auto kSpellings = std::to_array<Spelling>({
    {"metacarpal", "palm"},  {"palm", "palm"},        {"thumb", "thumb"},    {"pinky", "little"},
    {"pinkie", "little"},    {"little", "little"},    {"ring", "ring"},      {"middle", "middle"},
    {"index", "index"},      {"finger", "finger"},    {"toe", "toes"},       {"toes", "toes"},
    {"toebase", "toes"},     {"ball", "toes"},        {"forefoot", "toes"},  {"forearm", "forearm"},
    {"lowerarm", "forearm"}, {"armlower", "forearm"}, {"lowarm", "forearm"}, {"loarm", "forearm"},
    {"elbow", "forearm"},    {"radius", "forearm"},   {"upperarm", "arm"},   {"uparm", "arm"},
    {"humerus", "arm"},      {"shldr", "arm"},        {"hand", "hand"},      {"wrist", "hand"},
    {"upleg", "thigh"},      {"upperleg", "thigh"},   {"legupper", "thigh"}, {"thigh", "thigh"},
    {"femur", "thigh"},      {"lowerleg", "shin"},    {"leglower", "shin"},  {"lowleg", "shin"},
    {"loleg", "shin"},       {"calf", "shin"},        {"shin", "shin"},      {"knee", "shin"},
    {"tibia", "shin"},       {"foot", "foot"},        {"ankle", "foot"},     {"leg", "leg"},
    {"neck", "neck"},        {"lowerneck", "neck"},   {"upperneck", "neck"}, {"jaw", "jaw"},
    {"eye", "eye"},          {"head", "head"},        {"hips", "hips"},      {"hip", "hips"},
    {"pelvis", "hips"},      {"root", "root"},
});

bool HasWord(std::span<const std::string> words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

std::string_view PartOf(std::span<const std::string> words) {
  std::vector<std::string> terms(words.begin(), words.end());
  for (size_t i = 1; i < words.size(); ++i) terms.push_back(words[i - 1] + words[i]);
  for (const auto& [spelling, part] : kSpellings) {
    if (HasWord(terms, {spelling})) return part;
  }
  return "";
}

// Takes a side off the word: all of `left`, or the start of `lefthand` or `lfemur`.
std::optional<int> TakeSide(std::string& word) {
  constexpr std::array<std::string_view, 4> kPrefixes = {"left", "right", "l", "r"};
  for (size_t i = 0; i < kPrefixes.size(); ++i) {
    if (!word.starts_with(kPrefixes[i])) continue;
    std::string rest = word.substr(kPrefixes[i].size());
    if (i >= 2 && !rest.empty() && PartOf({&rest, 1}).empty()) continue;
    word = std::move(rest);
    return static_cast<int>(i % 2);
  }
  return std::nullopt;
}

class LimbFinder {
 public:
  LimbFinder(const Armature& armature, std::span<const BoneName> names)
      : armature_(armature), names_(names) {}

  LimbBones Find(int side, std::string_view end_part,
                 std::initializer_list<std::string_view> lower_parts) const {
    const auto is_lower = [&](int bone) {
      return bone != kNoBone && names_[bone].side == side &&
             std::ranges::count(lower_parts, names_[bone].part) > 0;
    };
    LimbBones best;
    for (int bone = 0; bone < armature_.size() && best.end == kNoBone; ++bone) {
      if (names_[bone].helper || names_[bone].side != side) continue;
      const bool ends = names_[bone].part == end_part && is_lower(Above(bone));
      if (!ends && (best.lower != kNoBone || !is_lower(bone))) continue;
      const int lower = FirstOfPart(ends ? Above(bone) : bone);
      const int upper = Above(lower);
      if (upper == kNoBone || names_[upper].side != side) continue;
      best = {FirstOfPart(upper), lower, ends ? bone : kNoBone};
    }
    return best;
  }

 private:
  // The nearest ancestor that is no twist bone.
  int Above(int bone) const {
    do bone = armature_.parent(bone);
    while (bone != kNoBone && names_[bone].IsTwist());
    return bone;
  }

  // Rigify splits a segment into `forearm.L` and `forearm.L.001`. A plain `leg` may be either one.
  int FirstOfPart(int bone) const {
    const std::string_view part = names_[bone].part;
    if (part.empty() || part == "leg") return bone;
    for (int up = Above(bone); up != kNoBone; up = Above(up)) {
      if (names_[up].part != part || names_[up].side != names_[bone].side) break;
      if (names_[up].helper) break;
      bone = up;
    }
    return bone;
  }

  const Armature& armature_;
  std::span<const BoneName> names_;
};

}  // namespace

BoneName::BoneName(std::string_view name) {
  for (const std::string_view written : SplitWords(BareBoneName(name))) {
    std::string word = absl::AsciiStrToLower(std::string(written));
    if (!side) side = TakeSide(word);
    if (!word.empty()) words.push_back(std::move(word));
  }
  part = PartOf(words);
  helper = IsTip() || IsTwist() ||
           HasWord(words, {"ik", "pole", "target", "ctrl", "control", "mch", "org", "tweak",
                           "share", "helper", "dummy", "weapon", "slot", "socket", "attach"});
}

bool BoneName::IsTip() const { return HasWord(words, {"end", "nub", "leaf", "tip", "site"}); }

bool BoneName::IsTwist() const { return HasWord(words, {"twist", "roll"}); }

Humanoid BonesByName(const Armature& armature, std::span<const BoneName> names) {
  const LimbFinder finder(armature, names);
  Humanoid body;
  for (int side = 0; side < 2; ++side) {
    body.arms[side] = finder.Find(side, "hand", {"forearm"});
    body.legs[side] = finder.Find(side, "foot", {"shin", "leg"});
  }
  for (int bone = 0; bone < armature.size() && body.head == kNoBone; ++bone) {
    if (names[bone].part != "head" || names[bone].helper || names[bone].side) continue;
    // A control may be named so too, but does not hang from the torso.
    const int torso = armature.CommonAncestor(body.arms[0].upper, body.arms[1].upper);
    if (torso == kNoBone || armature.IsBelow(bone, armature.parent(torso))) body.head = bone;
  }
  return body;
}

}  // namespace posewire
