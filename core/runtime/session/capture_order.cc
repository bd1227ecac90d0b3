#include "core/runtime/session/capture_order.h"

namespace posewire {

std::vector<float> BonesInRigOrder(const PoseAssets& assets, const Capture& capture) {
  std::vector<float> bones;
  bones.reserve(assets.layout.slots.size() * kComponents);
  for (const int slot : assets.layout.slots) {
    for (int i = 0; i < kComponents; ++i)
      bones.push_back(ComponentAt(capture.pose.data(), slot, i));
  }
  return bones;
}

void SetBonesFromRigOrder(const PoseAssets& assets, std::span<const float> bones,
                          Capture& capture) {
  auto next = bones.begin();
  for (const int slot : assets.layout.slots) {
    for (int i = 0; i < kComponents; ++i) ComponentAt(capture.pose.data(), slot, i) = *next++;
  }
}

}  // namespace posewire
