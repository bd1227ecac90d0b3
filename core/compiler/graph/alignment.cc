#include "core/compiler/graph/alignment.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace posewire {

std::optional<double> FarFromRest(const Skeleton& skeleton, const SourceClip& clip, Time time,
                                  int bone) {
  const std::vector<Affine> rest = ModelMatrices(skeleton, skeleton.rest);
  const auto [lowest, highest] =
      std::ranges::minmax(rest, {}, [](const Affine& matrix) { return matrix.position.y; });
  std::vector<Transform> pose(skeleton.size());
  clip.Sample(skeleton, time, pose);
  const Vec3 away = ModelMatrix(skeleton, pose, bone).position - rest[bone].position;
  const double distance = Length({away.x, 0, away.z});
  // A skeleton may have no height, and rounding must not count then.
  constexpr double kRounding = 1e-4;
  if (distance <= (highest.position.y - lowest.position.y) / 4 + kRounding) return std::nullopt;
  return distance;
}

int HeadingBone(const Rig& rig, int bone) {
  const std::vector<int> depths = DepthsBelow(rig.skeleton(), bone);
  const std::optional<int> hips = rig.bone_names().FindRole("hips");
  if (hips && depths[*hips] >= 0) return *hips;
  for (int i = bone; i < rig.skeleton().size(); ++i) {
    const std::string& name = rig.bone_names()[i];
    if (depths[i] >= 0 &&
        (absl::EndsWithIgnoreCase(name, "hips") || absl::EndsWithIgnoreCase(name, "pelvis"))) {
      return i;
    }
  }
  return bone;
}

}  // namespace posewire
