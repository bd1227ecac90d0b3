#include "client/humanoid/body_shape.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace posewire {
namespace {

// Bounds on the search, far above what a body needs.
constexpr size_t kMostBranches = 12;
constexpr size_t kMostPairs = 32;
constexpr size_t kMostLimbBones = 12;

bool AreAlike(double one, double other, double share) {
  return std::abs(one - other) <= share * std::max(one, other);
}

}  // namespace

BodyShape::BodyShape(const Armature& armature, std::span<const BoneName> names,
                     const LocalTransforms& pose)
    : armature_(armature),
      names_(names),
      at_(armature.Positions(pose)),
      reach_(armature.size()),
      longest_child_(armature.size(), kNoBone) {
  for (int bone = armature.size() - 1; bone >= 0; --bone) {
    const int parent = armature.parent(bone);
    if (parent == kNoBone || reach_[bone] + Distance(bone, parent) < reach_[parent]) continue;
    reach_[parent] = reach_[bone] + Distance(bone, parent);
    longest_child_[parent] = bone;
  }
}

std::vector<int> BodyShape::LongestChain(int top) const {
  std::vector<int> chain;
  for (; top != kNoBone; top = longest_child_[top]) chain.push_back(top);
  return chain;
}

// Twist bones within a segment lie on its line, at even distances.
bool BodyShape::IsEvenlyDivided(std::span<const int> chain) const {
  const double length = Distance(chain.front(), chain.back());
  for (size_t i = 1; i + 1 < chain.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(chain.size() - 1);
    const Vec3 even = Lerp(at_[chain.front()], at_[chain.back()], share);
    if (Length(at_[chain[i]] - even) > 0.01 * length) return false;
  }
  return true;
}

// A limb's two segments are the longest two neighbours of about one length.
LimbBones BodyShape::FindLimb(int top) const {
  std::vector<int> bones = LongestChain(top);
  bones.resize(std::min(bones.size(), kMostLimbBones));
  const std::span<const int> chain = bones;
  LimbBones best;
  double longest = 0;
  for (size_t upper = 0; upper < chain.size(); ++upper) {
    for (size_t lower = upper + 1; lower < chain.size(); ++lower) {
      if (!IsEvenlyDivided(chain.subspan(upper, lower - upper + 1))) continue;
      for (size_t end = lower + 1; end < chain.size(); ++end) {
        const double first = Distance(chain[upper], chain[lower]);
        const double second = Distance(chain[lower], chain[end]);
        if (std::min(first, second) <= longest || !AreAlike(first, second, 0.5) ||
            !IsEvenlyDivided(chain.subspan(lower, end - lower + 1))) {
          continue;
        }
        longest = std::min(first, second);
        best = {chain[upper], chain[lower], chain[end]};
      }
    }
  }
  return best;
}

// Longest first.
std::vector<BodyShape::LimbPair> BodyShape::FindLimbPairs() const {
  std::vector<LimbPair> pairs;
  for (int parent = 0; parent < armature_.size(); ++parent) {
    std::vector<int> tops = armature_.children[parent];
    std::ranges::stable_sort(tops, std::greater(), [&](int top) { return reach_[top]; });
    tops.resize(std::min(tops.size(), kMostBranches));
    for (size_t i = 0; i < tops.size(); ++i) {
      for (size_t j = i + 1; j < tops.size(); ++j) {
        if (!AreAlike(reach_[tops[i]], reach_[tops[j]], 0.25)) continue;
        const LimbBones one = FindLimb(tops[i]);
        const LimbBones other = FindLimb(tops[j]);
        if (one.end == kNoBone || other.end == kNoBone) continue;
        const double upper = Distance(one.upper, one.lower);
        const double lower = Distance(one.lower, one.end);
        if (AreAlike(upper, Distance(other.upper, other.lower), 0.1) &&
            AreAlike(lower, Distance(other.lower, other.end), 0.1) &&
            AreAlike(Distance(parent, one.upper), Distance(parent, other.upper), 0.25)) {
          pairs.push_back({parent, {tops[i], tops[j]}, {one, other}, upper + lower});
        }
      }
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &LimbPair::length);
  pairs.resize(std::min(pairs.size(), kMostPairs));
  return pairs;
}

int BodyShape::FindHead(const Humanoid& body) const {
  const int chest = armature_.CommonAncestor(body.arms[0].upper, body.arms[1].upper);
  if (chest == kNoBone || body.legs[0].upper == kNoBone || body.legs[1].upper == kNoBone) {
    return kNoBone;
  }
  const Vec3 shoulders = (at_[body.arms[0].upper] + at_[body.arms[1].upper]) / 2;
  const Vec3 up = Towards(body.Pelvis(at_), shoulders);
  int top = kNoBone;
  double highest = 0;
  for (const int child : armature_.children[chest]) {
    const auto is_arm = [&](const LimbBones& arm) { return armature_.IsBelow(arm.lower, child); };
    if (std::ranges::any_of(body.arms, is_arm)) continue;
    for (const int bone : LongestChain(child)) {
      const Vec3 offset = at_[bone] - shoulders;
      const double height = Dot(offset, up) - Length(Across(offset, up)) / 2;
      if (top != kNoBone && height <= highest) continue;
      top = child;
      highest = height;
    }
  }
  if (top == kNoBone) return kNoBone;
  int head = top;
  while (armature_.children[head].size() == 1) head = armature_.children[head][0];
  if (head == top || !armature_.children[head].empty()) return head;
  // A last bone that ends the longest segment marks the crown.
  const int below = armature_.parent(head);
  const bool crown =
      below != top && Distance(head, below) > Distance(below, armature_.parent(below));
  return crown || names_[head].IsTip() ? below : head;
}

// By their names, or else by where the toes point, or else for a body that faces +Z.
void BodyShape::SortSides(Humanoid& body) const {
  const Vec3 up = Towards(body.Ankles(at_), at_[body.head]);
  Vec3 toes;
  for (const LimbBones& leg : body.legs)
    toes = toes + at_[LongestChain(leg.end).back()] - at_[leg.end];
  toes = Across(toes, up);
  const Vec3 left = Length(toes) > 0.05 * body.LegLength(at_) ? Cross(up, toes) : kLeftward;
  for (std::array<LimbBones, 2>* pair : {&body.legs, &body.arms}) {
    auto& [one, other] = *pair;
    const std::optional<int> named = names_[one.upper].side;
    const bool told = named && names_[other.upper].side == 1 - *named;
    if (told ? *named == 1 : Dot(at_[one.upper] - at_[other.upper], left) < 0) {
      std::swap(one, other);
    }
  }
}

Humanoid BodyShape::FindBody() const {
  const std::vector<LimbPair> pairs = FindLimbPairs();
  for (const LimbPair& legs : pairs) {
    for (const LimbPair& arms : pairs) {
      const auto carries_arms = [&](int top) {
        return top == arms.parent || armature_.IsBelow(arms.parent, top);
      };
      if (!armature_.IsBelow(arms.parent, legs.parent) ||
          std::ranges::any_of(legs.tops, carries_arms) ||
          !AreAlike(legs.length, arms.length, 0.6)) {
        continue;
      }
      Humanoid body{.arms = arms.limbs, .legs = legs.limbs};
      body.head = FindHead(body);
      if (body.head == kNoBone) continue;
      const Vec3 pelvis = body.Pelvis(at_);
      if (Dot(Towards(body.Ankles(at_), pelvis), Towards(pelvis, at_[body.head])) < 0.8) continue;
      const Vec3 shoulders = Towards(at_[body.arms[0].upper], at_[body.arms[1].upper]);
      if (std::abs(Dot(shoulders, body.Left(at_))) < 0.8) continue;
      SortSides(body);
      return body;
    }
  }
  return {};
}

}  // namespace posewire
