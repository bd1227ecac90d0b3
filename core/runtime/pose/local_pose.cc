#include "core/runtime/pose/local_pose.h"

#include <algorithm>

namespace posewire {

LocalPose ToLocalPose(const BoneLayout& layout, std::span<const Transform> bones) {
  LocalPose pose(layout.blocks());
  for (int slot = 0; slot < layout.blocks() * kBlockBones; ++slot) {
    const Transform bone = slot < layout.size() ? bones[layout.bones[slot]] : Transform{};
    SetRotation(pose.data(), slot, bone.rotation);
    SetVector(pose.data(), slot, kPosition, bone.position);
    // Blending two of -0 gives 0, so a position that is left out must not be -0 either.
    for (int i = kPosition; i < kScale; ++i) ComponentAt(pose.data(), slot, i) += 0.0F;
    SetVector(pose.data(), slot, kScale, bone.scale);
    SetVector(pose.data(), slot, kOwnScale, kUnitScale);
  }
  return pose;
}

void CopyPositions(const PoseBlock* from, int first, int end, PoseBlock* to) {
  for (int slot = first; slot < end; ++slot) {
    for (int i = kPosition; i < kScale; ++i) ComponentAt(to, slot, i) = ComponentAt(from, slot, i);
  }
}

void CopySlots(const PoseBlock* from, int first, PoseExtent extent, PoseBlock* to) {
  if (from == to) return;
  int block = first / kBlockBones;
  if (const int lane = first % kBlockBones; lane != 0) {
    for (int i = 0; i < extent.components; ++i) {
      std::copy(from[block][i].begin() + lane, from[block][i].end(), to[block][i].begin() + lane);
    }
    ++block;
  }
  for (; block < extent.blocks(); ++block) {
    std::copy_n(from[block].begin(), extent.components, to[block].begin());
  }
}

}  // namespace posewire
