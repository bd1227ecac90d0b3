#include "core/compiler/nodes/legs.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "core/base/names.h"

namespace posewire {
namespace {

// In the upper bone's space. A straight limb gets some axis across it.
Vec3 HingeAxis(const Transform& middle, const Transform& end) {
  const Vec3 first = NormalizedOr(middle.position, {0, 1, 0});
  const Vec3 hinge =
      Cross(first, NormalizedOr(TransformDirection(ToAffine(middle), end.position), first));
  return Length(hinge) > 1e-3 ? hinge / Length(hinge) : Perpendicular(first);
}

double RestLength(const Skeleton& skeleton, const IkChain& leg) {
  const auto at = [&](int bone) { return ModelMatrix(skeleton, skeleton.rest, bone).position; };
  return Length(at(leg.middle_bone) - at(leg.upper_bone)) +
         Length(at(leg.end_bone) - at(leg.middle_bone));
}

}  // namespace

bool IsAtOrBelow(const Skeleton& skeleton, int top, int bone) {
  while (bone > top) bone = skeleton.parents[bone];
  return bone == top;
}

std::optional<IkChain> BuildIkChain(const std::string& field, const std::string& end_bone,
                                    NodeBuilder& builder) {
  const std::optional<int> end = builder.Bone(field, end_bone);
  if (!end) return std::nullopt;
  const Skeleton& skeleton = builder.rig().skeleton();
  const int middle = skeleton.parents[*end];
  if (middle == kNoBone || skeleton.parents[middle] == kNoBone) {
    builder.Fail(field, Quoted(end_bone) + " needs a parent and a grandparent to turn");
    return std::nullopt;
  }
  return IkChain{skeleton.parents[middle], middle, *end,
                 HingeAxis(skeleton.rest[middle], skeleton.rest[*end])};
}

std::optional<Legs> BuildLegs(const std::string& pelvis, std::span<const NamedBone> feet,
                              NodeBuilder& builder) {
  const std::optional<int> top = builder.Bone("pelvis", pelvis);
  if (feet.empty() || feet.size() > Legs::kMostLegs) {
    builder.Fail("feet",
                 absl::StrCat("needs from 1 to ", Legs::kMostLegs, " feet, but has ", feet.size()));
    return std::nullopt;
  }
  const Skeleton& skeleton = builder.rig().skeleton();
  Legs legs{.pelvis = top.value_or(0), .length = std::numeric_limits<double>::infinity()};
  for (const auto& [field, name] : feet) {
    const std::optional<IkChain> leg = BuildIkChain(field, name, builder);
    if (!leg || !top) continue;
    const auto overlaps = [&](const IkChain& other) {
      return IsAtOrBelow(skeleton, other.upper_bone, leg->upper_bone) ||
             IsAtOrBelow(skeleton, leg->upper_bone, other.upper_bone);
    };
    if (!IsAtOrBelow(skeleton, *top, skeleton.parents[leg->upper_bone])) {
      builder.Fail(field, "the leg of " + Quoted(name) + " must hang below " + Quoted(pelvis));
    } else if (std::ranges::any_of(legs.chains, overlaps)) {
      builder.Fail(field, Quoted(name) + " is on the same leg as an earlier foot");
    } else {
      legs.chains.push_back(*leg);
      legs.length = std::min(legs.length, RestLength(skeleton, *leg));
    }
  }
  if (legs.chains.size() < feet.size()) return std::nullopt;

  // Twice what the rest pose needs leaves room for scale that is animated above the pelvis.
  const Affine to_parent =
      Inverse(ModelMatrix(skeleton, skeleton.rest, skeleton.parents[*top])).value_or(Affine{});
  legs.most_local_drop =
      2 * legs.length * std::max({Length(to_parent.x), Length(to_parent.y), Length(to_parent.z)});
  return legs;
}

Vec3 ContactOf(const Skeleton& skeleton, int ankle) {
  const auto toe = std::ranges::find(skeleton.parents, ankle) - skeleton.parents.begin();
  return toe < skeleton.size() ? skeleton.rest[toe].position : Vec3{};
}

ControlNeeds NeedsOf(const Legs& legs) {
  ControlNeeds needs{.moved_bone = legs.pelvis};
  for (const IkChain& leg : legs.chains) needs.bones.push_back(leg.end_bone);
  return needs;
}

}  // namespace posewire
