// The order in which a graph stores its bones.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/runtime/clip/skeleton.h"
#include "core/runtime/fields.h"

namespace posewire {

// Poses and keys are stored in blocks of this many bones, one array per component. It is the width
// of the widest vectors, and the same on every CPU.
inline constexpr int kBlockBones = 16;

// One component of a block's bones.
struct alignas(64) BlockFloats : std::array<float, kBlockBones> {};

// A bone's place in storage is its slot. The bones that are asked for most come first, so that a
// reduced pose is a prefix; every slot still comes after its parent's.
struct BoneLayout {
  // Orders bones by rank, lowest first. No bone may rank below its parent.
  BoneLayout(const Skeleton& skeleton, std::span<const int> ranks);
  BoneLayout() = default;

  int size() const { return static_cast<int>(bones.size()); }
  int blocks() const { return (size() + kBlockBones - 1) / kBlockBones; }

  std::vector<int> bones;    // By slot.
  std::vector<int> slots;    // By bone.
  std::vector<int> parents;  // By slot: the parent's slot, or kNoBone.

  POSEWIRE_FIELDS(bones, slots, parents)
};

}  // namespace posewire
