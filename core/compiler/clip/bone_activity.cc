#include "core/compiler/clip/bone_activity.h"

#include <algorithm>
#include <array>

namespace posewire {
namespace {

// Whether some key lies more than a tremor from `usual`. A wrong answer only costs speed.
bool Departs(const Track& track, std::span<const double> usual) {
  constexpr double kTremor = 5e-5;
  double size = 0.02;
  for (const double component : usual) size = std::max(size, std::abs(component));
  const size_t parts = track.interpolation == Interpolation::kCubic ? 3 : 1;
  for (size_t key = 0; key < track.times.size(); ++key) {
    const float* value = &track.values[(key * parts + parts / 2) * usual.size()];
    for (size_t i = 0; i < usual.size(); ++i) {
      if (std::abs(value[i] - usual[i]) > size * kTremor) return true;
    }
  }
  return false;
}

}  // namespace

BoneActivity::BoneActivity(const Skeleton& skeleton)
    : skeleton_(skeleton), moves_(skeleton.size()), turns_(skeleton.size()) {}

void BoneActivity::Add(const SourceClip& clip) {
  ++clips_;
  for (const Track& track : clip.tracks) {
    if (track.property == Property::kPosition) {
      const Vec3& rest = skeleton_.rest[track.bone].position;
      if (Departs(track, std::array{rest.x, rest.y, rest.z})) ++moves_[track.bone];
    } else if (track.property == Property::kRotation) {
      const float* first = &track.values[track.interpolation == Interpolation::kCubic ? 4 : 0];
      if (Departs(track, std::array<double, 4>{first[0], first[1], first[2], first[3]})) {
        ++turns_[track.bone];
      }
    }
  }
}

std::vector<int> BoneActivity::Ranks() const {
  // From 0, for all the clips, to the last level, for none.
  const auto level = [this](int count) {
    return count == 0 ? kLevels - 1 : std::max(clips_ - count, 0) * (kLevels - 1) / clips_;
  };
  std::vector<int> ranks(skeleton_.size(), kRanks - 1);
  for (int bone = skeleton_.size() - 1; bone >= 0; --bone) {
    ranks[bone] = std::min(ranks[bone], level(moves_[bone]) * kLevels + level(turns_[bone]));
    if (const int parent = skeleton_.parents[bone]; parent != kNoBone) {
      ranks[parent] = std::min(ranks[parent], ranks[bone]);
    }
  }
  return ranks;
}

}  // namespace posewire
