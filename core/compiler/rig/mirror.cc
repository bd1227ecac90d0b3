#include "core/compiler/rig/mirror.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "core/base/names.h"
#include "core/compiler/rig/name_parts.h"

namespace posewire {
namespace {

// The share of the skeleton's size by which a bone may rest away from its opposite's reflection.
constexpr double kMostAsymmetry = 0.05;

// The other bone that its role or name points to, or kNoBone.
int NamedOpposite(const NameTable& bones, int bone) {
  const int by_role = bones.FindRole(WithSidesSwapped(bones.role(bone))).value_or(bone);
  if (by_role != bone) return by_role;
  const int by_name = bones.Find(WithSidesSwapped(bones[bone])).value_or(bone);
  return by_name == bone ? kNoBone : by_name;
}

// Pairs bones by name, and then the unpaired ancestors of each pair, such as a nameless collarbone.
std::vector<int> PairBones(const Skeleton& skeleton, const NameTable& bones) {
  std::vector<int> pairs(skeleton.size(), kNoBone);
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    int one = bone;
    int other = NamedOpposite(bones, bone);
    while (one != other && one != kNoBone && other != kNoBone && pairs[one] == kNoBone &&
           pairs[other] == kNoBone) {
      pairs[one] = other;
      pairs[other] = one;
      one = skeleton.parents[one];
      other = skeleton.parents[other];
    }
  }
  return pairs;
}

}  // namespace

absl::StatusOr<Mirror> Mirror::Of(const Skeleton& skeleton, const NameTable& bones) {
  Mirror mirror(skeleton);
  std::vector<int>& opposites = mirror.opposites_ = PairBones(skeleton, bones);
  const auto place = [&](int bone) { return mirror.rest_[bone].position; };
  Vec3 spread;
  Vec3 centre;
  double size = 0;
  std::vector<int> paired;
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    const int parent = skeleton.parents[bone];
    const int other = opposites[bone];
    size = std::max(size, Length(place(bone) - place(0)));
    if (other == kNoBone) {
      if (parent == kNoBone || opposites[parent] == parent) opposites[bone] = bone;
      continue;
    }
    if (skeleton.parents[other] != (parent == kNoBone ? kNoBone : opposites[parent])) {
      return absl::InvalidArgumentError(
          absl::StrFormat("the skeleton is not symmetric: %s and %s do not have matching parents",
                          Quoted(bones[bone]), Quoted(bones[other])));
    }
    const Vec3 across = place(bone) - place(other);
    spread = spread + across * across;
    centre = centre + place(bone);
    paired.push_back(bone);
  }
  if (spread.z > spread.x) mirror.reflection_ = {1, 1, -1};

  for (const int bone : paired) {
    const Vec3 middle = centre / static_cast<double>(paired.size());
    const double off =
        Length((place(opposites[bone]) - middle) * mirror.reflection_ - (place(bone) - middle));
    if (off <= kMostAsymmetry * size) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        "the rest pose is not symmetric: %s is %.2f m from the mirror image of %s. Give the rig a "
        "first asset that rests in a T-pose or an A-pose",
        Quoted(bones[bone]), off, Quoted(bones[opposites[bone]])));
  }
  return mirror;
}

SourceClip Mirror::Reflect(const SourceClip& clip) const {
  SourceClip image = clip;
  for (Track& track : image.tracks) {
    if (opposites_[track.bone] != kNoBone) ReflectKeys(track);
  }
  for (SourceCurve& curve : image.curves) curve.name = WithSidesSwapped(curve.name);
  return image;
}

Vec3 Mirror::Carry(const Vec3& direction, int from, int to) const {
  const auto axes = [&](int bone) {
    if (bone == kNoBone) return Affine{};
    const Affine& m = rest_[bone];
    return Affine{NormalizedOr(m.x, {1, 0, 0}),
                  NormalizedOr(m.y, {0, 1, 0}),
                  NormalizedOr(m.z, {0, 0, 1}),
                  {}};
  };
  const Vec3 reflected = TransformDirection(axes(from), direction) * reflection_;
  const Affine onto = axes(to);
  return {Dot(onto.x, reflected), Dot(onto.y, reflected), Dot(onto.z, reflected)};
}

// Each change is linear, so it serves tangents too, and commutes with interpolation.
void Mirror::ReflectKeys(Track& track) const {
  const int from = track.bone;
  const int to = track.bone = opposites_[from];
  const Transform& source = skeleton_->rest[from];
  const Transform& target = skeleton_->rest[to];
  const bool scales = track.property == Property::kScale;
  const auto image = [&](const Vec3& axis) {
    return scales ? Carry(axis, from, to)
                  : Carry(axis, skeleton_->parents[from], skeleton_->parents[to]);
  };
  const Affine map{image({1, 0, 0}), image({0, 1, 0}), image({0, 0, 1}), {}};
  const double handedness = Determinant(map) < 0 ? -1 : 1;
  const auto share = [](double value, double rest) { return rest == 0 ? value : value / rest; };

  const size_t width = track.property == Property::kRotation ? 4 : 3;
  for (size_t i = 0; i < track.values.size() / width; ++i) {
    float* key = &track.values[i * width];
    Vec3 v{key[0], key[1], key[2]};
    if (track.property == Property::kRotation) {
      const Quat change = Quat{v.x, v.y, v.z, key[3]} * Inverse(source.rotation);
      const Vec3 axis = TransformDirection(map, {change.x, change.y, change.z}) * handedness;
      const Quat q = Quat{axis.x, axis.y, axis.z, change.w} * target.rotation;
      v = {q.x, q.y, q.z};
      key[3] = static_cast<float>(q.w);
    } else if (scales) {
      v = (map.x * map.x * share(v.x, source.scale.x) + map.y * map.y * share(v.y, source.scale.y) +
           map.z * map.z * share(v.z, source.scale.z)) *
          target.scale;
    } else if (track.interpolation == Interpolation::kCubic && i % 3 != 1) {
      v = TransformDirection(map, v);
    } else {
      v = target.position + TransformDirection(map, v - source.position);
    }
    key[0] = static_cast<float>(v.x);
    key[1] = static_cast<float>(v.y);
    key[2] = static_cast<float>(v.z);
  }
}

}  // namespace posewire
