#include "core/runtime/clip/bone_layout.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace posewire {

BoneLayout::BoneLayout(const Skeleton& skeleton, std::span<const int> ranks)
    : bones(skeleton.size()), slots(skeleton.size()) {
  std::iota(bones.begin(), bones.end(), 0);
  std::sort(bones.begin(), bones.end(),
            [&](int a, int b) { return std::pair(ranks[a], a) < std::pair(ranks[b], b); });
  for (int slot = 0; slot < size(); ++slot) {
    slots[bones[slot]] = slot;
    const int parent = skeleton.parents[bones[slot]];
    parents.push_back(parent == kNoBone ? kNoBone : slots[parent]);
  }
}

}  // namespace posewire
