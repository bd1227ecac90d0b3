#include "core/compiler/clip/accuracy.h"

#include <algorithm>
#include <limits>

#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

constexpr double kShareOfSize = 5e-4 / 4;
constexpr double kRadians = 0.25 / 4 * kRadiansPerDegree;

struct Bounds {
  void Add(const Vec3& point) {
    low = empty ? point : Min(low, point);
    high = empty ? point : Max(high, point);
    empty = false;
  }
  double Diagonal() const { return Length(high - low); }

  bool empty = true;
  Vec3 low;
  Vec3 high;
};

bool RotationsAreClose(const Quat& a, const Quat& b) {
  const Quat chord = a + AlignedWith(b, a) * -1;
  return Dot(chord, chord) <= kRadians * kRadians / 4;
}

}  // namespace

Accuracy::Accuracy(const Skeleton& skeleton, const Animation& animation)
    : skeleton_(skeleton), additive_(animation.additive) {
  distance_ = std::max(MovingSize(animation) * kShareOfSize, 1e-6);
}

bool Accuracy::IsClose(const AnimationFrame& exact, const AnimationFrame& approximate) const {
  if (Length(exact.ground.translation() - approximate.ground.translation()) > distance_ ||
      !RotationsAreClose(exact.ground.rotation(), approximate.ground.rotation())) {
    return false;
  }
  const std::vector<ModelBone> wanted = ToModel(exact);
  const std::vector<ModelBone> got = ToModel(approximate);
  for (int bone = 0; bone < skeleton_.size(); ++bone) {
    const Vec3& position = wanted[bone].matrix.position;
    const Vec3& scale = exact.pose[bone].scale;
    // No number of frames does better than the floats that hold them.
    const double rounding = LargestMagnitude(position) * std::numeric_limits<float>::epsilon();
    if (Length(position - got[bone].matrix.position) > distance_ + rounding ||
        !RotationsAreClose(wanted[bone].rotation, got[bone].rotation) ||
        LargestMagnitude(scale - approximate.pose[bone].scale) >
            kShareOfSize * std::max(1.0, LargestMagnitude(scale))) {
      return false;
    }
  }
  return true;
}

std::vector<Accuracy::ModelBone> Accuracy::ToModel(const AnimationFrame& frame) const {
  std::vector<ModelBone> model;
  model.reserve(skeleton_.size());
  for (int bone = 0; bone < skeleton_.size(); ++bone) {
    const Transform local =
        additive_ ? WithDifference(skeleton_.rest[bone], frame.pose[bone]) : frame.pose[bone];
    const int parent = skeleton_.parents[bone];
    const ModelBone above = parent == kNoBone ? ModelBone{} : model[parent];
    model.push_back({above.matrix * ToAffine(local), above.rotation * local.rotation});
  }
  return model;
}

double Accuracy::MovingSize(const Animation& animation) const {
  constexpr int kLooks = 17;
  std::vector<std::vector<ModelBone>> poses;
  poses.reserve(kLooks + 1);
  for (int i = 0; i <= kLooks; ++i) {
    poses.push_back(ToModel(animation.sample(animation.length * i / kLooks)));
  }

  std::vector<Bounds> by_pose(poses.size());
  Bounds overall;
  for (int bone = 0; bone < skeleton_.size(); ++bone) {
    const ModelBone& first = poses[0][bone];
    const bool still = std::all_of(poses.begin(), poses.end(), [&](const auto& pose) {
      return pose[bone].rotation == first.rotation &&
             pose[bone].matrix.position == first.matrix.position;
    });
    for (size_t i = 0; i < poses.size() && !still; ++i) {
      by_pose[i].Add(poses[i][bone].matrix.position);
      overall.Add(poses[i][bone].matrix.position);
    }
  }
  double size = 0;
  for (const Bounds& bounds : by_pose) size = std::max(size, bounds.Diagonal());
  // A lone bone has no size but its path's.
  return size > 0 ? size : overall.Diagonal() / 4;
}

}  // namespace posewire
