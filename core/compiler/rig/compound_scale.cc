#include "core/compiler/rig/compound_scale.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/names.h"

namespace posewire {
namespace {

constexpr double kLargestCompoundScale = 1e18;

// A cubic segment stays within its Bézier control points.
double LargestScaleIn(const v1::Keys& keys) {
  const bool cubic = keys.interpolation() == v1::INTERPOLATION_CUBIC;
  const int last = keys.times_size() - 1;
  double largest = 0;
  for (int key = 0; key <= last; ++key) {
    const auto part = [&](int index) {
      const int first = 3 * (cubic ? 3 * key + index : key);
      return Vec3{keys.values(first), keys.values(first + 1), keys.values(first + 2)};
    };
    largest = std::max(largest, LargestMagnitude(part(1)));
    if (!cubic) continue;
    const double before = keys.times(key) - keys.times(std::max(key - 1, 0));
    const double after = keys.times(std::min(key + 1, last)) - keys.times(key);
    largest = std::max({largest, LargestMagnitude(part(1) - part(0) * (before / 3)),
                        LargestMagnitude(part(1) + part(2) * (after / 3))});
  }
  return largest;
}

}  // namespace

absl::Status CheckCompoundScale(const v1::Rig& rig) {
  std::vector<double> scales;
  scales.reserve(rig.bones_size());
  for (const v1::Bone& bone : rig.bones()) {
    scales.push_back(bone.has_scale() ? LargestMagnitude(ToVec3(bone.scale())) : 1);
  }
  for (const v1::Clip& clip : rig.clips()) {
    for (const v1::Track& track : clip.tracks()) {
      if (track.property() != v1::PROPERTY_SCALE) continue;
      scales[track.bone()] = std::max(scales[track.bone()], LargestScaleIn(track.keys()));
    }
  }
  for (int index = 0; index < rig.bones_size(); ++index) {
    const v1::Bone& bone = rig.bones(index);
    if (bone.has_parent()) scales[index] *= scales[bone.parent()];
    if (scales[index] <= kLargestCompoundScale) continue;
    return InvalidField(ItemPath("bones", index) + ".scale",
                        absl::StrCat("the largest scales of bone ", Quoted(bone.name()),
                                     " and its ancestors multiply to ", NumberText(scales[index]),
                                     "; the most is ", NumberText(kLargestCompoundScale)));
  }
  return absl::OkStatus();
}

}  // namespace posewire
