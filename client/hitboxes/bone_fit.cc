#include "client/hitboxes/bone_fit.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "client/hitboxes/shapes.h"

namespace posewire {
namespace {

// Proportions of a person, as shares of the skeleton's height or length.
constexpr double kTrunkRadius = 0.1;
constexpr double kHeadRadius = 0.062;
constexpr double kLongestFinger = 0.065;

// A bone with all that is below it.
struct Limb {
  size_t bones = 1;
  size_t depth = 1;
  // Metres along its longest chain, and that chain's end.
  double reach = 0;
  Vec3 tip;
  Vec3 least;
  Vec3 most;
};

std::vector<Limb> MeasureLimbs(const RestSkeleton& bones) {
  std::vector<Limb> limbs(bones.size());
  for (size_t i = bones.size(); i-- > 0;) {
    Limb& limb = limbs[i];
    limb.tip = limb.least = limb.most = bones[i].to_model.position;
    for (const size_t child : bones[i].children) {
      const Limb& below = limbs[child];
      const double reach =
          below.reach + Length(bones[child].to_model.position - bones[i].to_model.position);
      if (reach > limb.reach) limb.tip = below.tip;
      limb.reach = std::max(limb.reach, reach);
      limb.bones += below.bones;
      limb.depth = std::max(limb.depth, below.depth + 1);
      limb.least = Min(limb.least, below.least);
      limb.most = Max(limb.most, below.most);
    }
  }
  return limbs;
}

// The hips: the first fork into limbs, which passes over a root on the ground, cameras and props.
size_t FindBody(const RestSkeleton& bones, const std::vector<Limb>& limbs) {
  const auto top =
      static_cast<size_t>(std::ranges::max_element(limbs, {}, &Limb::bones) - limbs.begin());
  const auto limb_count = [&](size_t bone) {
    return std::ranges::count_if(bones[bone].children,
                                 [&](size_t c) { return limbs[c].depth >= 3; });
  };
  for (size_t bone = top; !bones[bone].children.empty();) {
    const size_t largest =
        std::ranges::max(bones[bone].children, {}, [&](size_t c) { return limbs[c].bones; });
    // A root forks too where a rig hangs its IK handles on it.
    const bool root = bones[bone].to_model.position == Vec3{} && limb_count(largest) >= 3;
    if (limb_count(bone) >= 2 && !root) return bone;
    bone = largest;
  }
  return top;
}

bool IsHead(const RestBone& bone) {
  return absl::AsciiStrToLower(bone.name).find("head") != std::string::npos;
}

class BoneFitter {
 public:
  explicit BoneFitter(const RestSkeleton& bones)
      : bones_(&bones),
        limbs_(MeasureLimbs(bones)),
        body_(FindBody(bones, limbs_)),
        size_(LargestMagnitude(limbs_[body_].most - limbs_[body_].least)),
        carried_(bones.size()) {
    for (size_t i = bones.size(); i-- > 0;) {
      if (IsSmall(i)) continue;
      carried_[i] += Length(End(i) - bones[i].to_model.position);
      if (const auto parent = bones[i].parent) carried_[*parent] += carried_[i];
    }
  }

  std::vector<v1::Hitbox> Fit() const {
    std::vector<v1::Hitbox> hitboxes;
    std::vector<bool> open(bones_->size());
    open[body_] = carried_[body_] > 0;
    for (size_t i = body_; i < bones_->size(); ++i) {
      const RestBone& bone = (*bones_)[i];
      if (!open[i]) continue;
      if (IsHead(bone)) {
        AddHead(bone, hitboxes);
        continue;
      }
      for (const size_t child : bone.children) open[child] = true;
      if (!IsSmall(i)) {
        // As in a tree, a limb's cross-section goes with how much it carries.
        const double radius = size_ * kTrunkRadius * std::sqrt(carried_[i] / carried_[body_]);
        const Vec3 start = bone.to_model.position;
        if (Length(End(i) - start) > 0) Add(bone, start, End(i), radius, hitboxes);
      }
    }
    return hitboxes;
  }

 private:
  bool IsSmall(size_t bone) const { return !(limbs_[bone].reach > size_ * kLongestFinger); }

  // Amid the bone's children, or for a small child, which gets no shape, that one's tip.
  Vec3 End(size_t bone) const {
    const std::vector<size_t>& children = (*bones_)[bone].children;
    Vec3 sum;
    for (const size_t child : children) {
      const bool covered = IsSmall(child) && !IsHead((*bones_)[child]);
      sum = sum + (covered ? limbs_[child].tip : (*bones_)[child].to_model.position);
    }
    return sum / static_cast<double>(children.size());
  }

  void AddHead(const RestBone& head, std::vector<v1::Hitbox>& hitboxes) const {
    const Vec3 base = head.to_model.position;
    const Vec3 neck = (*bones_)[head.parent.value_or(body_)].to_model.position;
    const double radius = size_ * kHeadRadius;
    const Vec3 centre = base + NormalizedOr(base - neck, {}) * (radius * 0.8);
    Add(head, centre, centre, radius, hitboxes);
  }

  static void Add(const RestBone& bone, const Vec3& a, const Vec3& b, double radius,
                  std::vector<v1::Hitbox>& hitboxes) {
    const std::optional<Affine> into = Inverse(bone.to_model);
    if (!into) return;
    v1::Hitbox& hitbox = hitboxes.emplace_back();
    hitbox.set_bone(bone.name);
    const double scale = (Length(into->x) + Length(into->y) + Length(into->z)) / 3;
    SetCapsule(TransformPoint(*into, a), TransformPoint(*into, b), radius * scale, hitbox);
  }

  const RestSkeleton* bones_;
  std::vector<Limb> limbs_;
  size_t body_;
  double size_;
  // Metres of bone, small ones aside, at and below each bone.
  std::vector<double> carried_;
};

}  // namespace

std::vector<v1::Hitbox> FitToBones(const RestSkeleton& bones) {
  return bones.empty() ? std::vector<v1::Hitbox>{} : BoneFitter(bones).Fit();
}

}  // namespace posewire
