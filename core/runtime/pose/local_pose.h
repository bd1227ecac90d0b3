// A pose in local space, laid out for vector kernels.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/clip/bone_layout.h"

namespace posewire {

// Where each part of a transform starts among a block's components.
inline constexpr int kRotation = 0;
inline constexpr int kPosition = 4;
inline constexpr int kScale = 7;
inline constexpr int kOwnScale = 10;  // A scale that children do not inherit.
inline constexpr int kComponents = 13;

using PoseBlock = std::array<BlockFloats, kComponents>;
using LocalPose = std::vector<PoseBlock>;

// The part of a pose that is being computed. All else in its blocks is stale.
struct PoseExtent {
  int slots = 0;
  // kScale if no scale ever changes, kOwnScale if no bone has a scale of its own, or else
  // kComponents.
  int components = kComponents;
  // Positions are computed only before this slot. The others are those of the rest pose.
  int moved_slots = 0;

  int blocks() const { return (slots + kBlockBones - 1) / kBlockBones; }
};

inline float& ComponentAt(PoseBlock* pose, int slot, int component) {
  return pose[slot / kBlockBones][component][slot % kBlockBones];
}
inline float ComponentAt(const PoseBlock* pose, int slot, int component) {
  return pose[slot / kBlockBones][component][slot % kBlockBones];
}

// `part` is kPosition, kScale or kOwnScale; kRotation reads a rotation's first three components.
inline Vec3 VectorAt(const PoseBlock* pose, int slot, int part) {
  return {ComponentAt(pose, slot, part), ComponentAt(pose, slot, part + 1),
          ComponentAt(pose, slot, part + 2)};
}
inline void SetVector(PoseBlock* pose, int slot, int part, const Vec3& v) {
  ComponentAt(pose, slot, part) = static_cast<float>(v.x);
  ComponentAt(pose, slot, part + 1) = static_cast<float>(v.y);
  ComponentAt(pose, slot, part + 2) = static_cast<float>(v.z);
}

inline Quat RotationAt(const PoseBlock* pose, int slot) {
  const Vec3 axis = VectorAt(pose, slot, kRotation);
  return {axis.x, axis.y, axis.z, ComponentAt(pose, slot, kRotation + 3)};
}
inline void SetRotation(PoseBlock* pose, int slot, const Quat& q) {
  SetVector(pose, slot, kRotation, {q.x, q.y, q.z});
  ComponentAt(pose, slot, kRotation + 3) = static_cast<float>(q.w);
}

// From transforms in the skeleton's order. Spare slots hold the identity.
LocalPose ToLocalPose(const BoneLayout& layout, std::span<const Transform> bones);

// Copies the positions of the slots from `first` up to `end`.
void CopyPositions(const PoseBlock* from, int first, int end, PoseBlock* to);

// Copies the slots from `first` to the end of the extent's last block.
void CopySlots(const PoseBlock* from, int first, PoseExtent extent, PoseBlock* to);

}  // namespace posewire
