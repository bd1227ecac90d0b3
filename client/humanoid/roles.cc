#include "client/humanoid/roles.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "client/humanoid/fingers.h"

namespace posewire {
namespace {

class RoleFinder {
 public:
  RoleFinder(const Armature& armature, const RoleBones& stated)
      : armature_(armature),
        stated_(stated),
        names_(armature.names.begin(), armature.names.end()),
        rest_(armature, names_, armature.skeleton.rest),
        at_(armature.Positions(armature.skeleton.rest)) {}

  RoleSearch Find(std::span<const LocalTransforms> other_poses) && {
    Adopt(BonesByName(armature_, names_));
    if (!Complete()) Adopt(rest_.FindBody());
    for (const LocalTransforms& pose : other_poses) {
      if (!Complete()) Adopt(BodyShape(armature_, names_, pose).FindBody());
    }
    std::string fault = body_.Fault(armature_);
    if (fault.empty() && !stated_.contains("hips") && StandsOnAllFours()) {
      fault = "it stands on four legs";
    }
    if (fault.empty()) {
      for (const auto& [role, bone] : body_.Roles()) Give(role, *bone);
      FindTorso();
      for (int side = 0; side < 2; ++side) FindExtremities(side);
    }
    for (const auto& [role, bone] : stated_) {
      std::erase_if(roles_, [taken = bone](const auto& found) { return found.second == taken; });
    }
    for (const auto& [role, bone] : stated_) {
      roles_.erase(role);
      if (bone != kNoBone) roles_[role] = bone;
    }
    return {roles_, body_, fault};
  }

 private:
  bool Complete() const { return body_.MissingRoles().empty(); }

  // Takes each limb that is still wanted, and then what follows from the limbs.
  void Adopt(const Humanoid& found) {
    // A shape that goes against what is known is some other part, such as a bird's crest.
    const auto differ = [](const LimbBones& known, const LimbBones& other) {
      return known.end != kNoBone && known.lower != kNoBone && known.lower != other.lower;
    };
    for (int side = 0; side < 2; ++side) {
      if (differ(body_.arms[side], found.arms[side]) ||
          differ(body_.legs[side], found.legs[side])) {
        return;
      }
    }
    for (int side = 0; side < 2; ++side) {
      if (body_.arms[side].lower == kNoBone) body_.arms[side] = found.arms[side];
      if (body_.legs[side].end == kNoBone && found.legs[side].lower != kNoBone) {
        body_.legs[side] = found.legs[side];
      }
    }
    if (body_.head == kNoBone) body_.head = found.head;
    KeepStated();
    if (body_.head == kNoBone) body_.head = rest_.FindHead(body_);
    body_.hips = FindHips();
    KeepStated();
  }

  void KeepStated() {
    for (const auto& [role, bone] : body_.Roles()) {
      if (const auto given = stated_.find(role); given != stated_.end()) *bone = given->second;
    }
  }

  // Where the legs and the spine meet. Biped hangs its legs from the spine, just below the pelvis.
  int FindHips() const {
    const int fork = armature_.CommonAncestor(
        armature_.CommonAncestor(body_.legs[0].upper, body_.legs[1].upper), body_.head);
    if (fork == kNoBone || names_[fork].part == "hips") return fork;
    const int above = armature_.parent(fork);
    return above != kNoBone && names_[above].part == "hips" ? above : fork;
  }

  // A fox's bones may well be named like a person's.
  bool StandsOnAllFours() const {
    const Vec3 pelvis = body_.Pelvis(at_);
    const Vec3 down = Towards(pelvis, body_.Ankles(at_));
    const auto is_leg = [&](const LimbBones& arm) {
      const Vec3 paw = at_[arm.end == kNoBone ? arm.lower : arm.end];
      return Dot(Towards(at_[arm.upper], paw), down) > 0.7 &&
             Dot(body_.Ankles(at_) - paw, down) < 0.4 * body_.LegLength(at_);
    };
    const Vec3 shoulders = (at_[body_.arms[0].upper] + at_[body_.arms[1].upper]) / 2;
    return Dot(Towards(shoulders, pelvis), down) < 0.6 && std::ranges::all_of(body_.arms, is_leg);
  }

  void Give(const std::string& role, int bone) {
    if (bone != kNoBone && given_.insert(bone).second) roles_[role] = bone;
  }

  // The first bone below `top` that is named so, and nothing more: an eye, but not an eyelid.
  int Named(int top, std::string_view part, std::optional<int> side) const {
    for (int bone = top + 1; bone < armature_.size(); ++bone) {
      const BoneName& name = names_[bone];
      if (name.part == part && name.side == side && !name.helper &&
          (part == "toes" || name.words.back() == part) && armature_.IsBelow(bone, top)) {
        return bone;
      }
    }
    return kNoBone;
  }

  void FindTorso() {
    std::vector<int> spine = armature_.Between(body_.hips, body_.head);
    const int chest = armature_.CommonAncestor(body_.arms[0].upper, body_.arms[1].upper);
    const auto neck = std::ranges::find_if(
        spine, [&](int bone) { return names_[bone].part == "neck" || bone > chest; });
    if (neck != spine.end()) Give("neck", *neck);
    spine.erase(neck, spine.end());
    if (!spine.empty()) Give("spine", spine[0]);
    if (spine.size() >= 2) Give("chest", spine[spine.size() / 2]);
    if (spine.size() >= 3) Give("upper_chest", spine.back());
    Give("jaw", Named(body_.head, "jaw", std::nullopt));

    // The root is an ancestor of the hips that rests on the ground: one named so, or the nearest.
    const Vec3 up = Towards(body_.Ankles(at_), body_.Pelvis(at_));
    int root = kNoBone;
    for (int bone = armature_.parent(body_.hips); bone != kNoBone; bone = armature_.parent(bone)) {
      if (Dot(at_[bone] - body_.Ankles(at_), up) > 0.25 * body_.LegLength(at_)) continue;
      if (root == kNoBone || names_[bone].part == "root") root = bone;
      if (names_[root].part == "root") break;
    }
    Give("root", root);
  }

  void FindExtremities(int side) {
    const std::string prefix = kSides[side];
    const LimbBones& arm = body_.arms[side];
    const std::vector<int> collar =
        armature_.Between(armature_.CommonAncestor(arm.upper, body_.head), arm.upper);
    const auto shoulder = std::ranges::find_if(
        collar, [&](int bone) { return !armature_.IsBelow(body_.arms[1 - side].upper, bone); });
    if (shoulder != collar.end()) Give(prefix + "shoulder", *shoulder);
    Give(prefix + "eye", Named(body_.head, "eye", side));

    const int foot = body_.legs[side].end;
    int toes = Named(foot, "toes", side);
    const std::vector<int> sole = rest_.LongestChain(foot);
    if (toes == kNoBone && sole.size() > 1 && !names_[sole[1]].helper) toes = sole[1];
    Give(prefix + "toes", toes);

    if (arm.end == kNoBone) return;
    const std::array<std::vector<int>, 5> fingers = FindFingers(armature_, names_, rest_, arm.end);
    for (int finger = 0; finger < std::ssize(fingers); ++finger) {
      // Stated fingers are not mixed with found ones, which may be counted from another bone.
      const auto is_stated = [&](int joint) {
        return stated_.contains(FingerRole(side, finger, joint));
      };
      if (is_stated(0) || is_stated(1)) continue;
      for (int joint = 0; joint < std::ssize(fingers[finger]); ++joint) {
        Give(FingerRole(side, finger, joint), fingers[finger][joint]);
      }
    }
  }

  const Armature& armature_;
  const RoleBones& stated_;
  std::vector<BoneName> names_;
  BodyShape rest_;
  std::vector<Vec3> at_;
  Humanoid body_;
  RoleBones roles_;
  std::set<int> given_;
};

}  // namespace

RoleSearch FindRoles(const Armature& armature, const RoleBones& stated,
                     std::span<const LocalTransforms> other_poses) {
  return RoleFinder(armature, stated).Find(other_poses);
}

}  // namespace posewire
