// What composing a bone needs when no scale ever changes, which is so for most graphs.
#pragma once

#include <array>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/pose/local_pose.h"

namespace posewire {

// Meaningful if every bone with children is scaled evenly.
struct alignas(16) FixedBone {
  std::array<float, 3> offset;  // Its rest position, times `parent_scale`.
  float parent_scale;           // In model space.
  std::array<float, 3> scale;   // Likewise.
  int parent;                   // A slot, or kNoBone.

  POSEWIRE_FIELDS(offset, parent_scale, scale, parent)
};

inline std::vector<FixedBone> FixedBonesOf(const BoneLayout& layout, const PoseBlock* rest) {
  std::vector<FixedBone> bones(layout.size());
  for (int slot = 0; slot < layout.size(); ++slot) {
    FixedBone& bone = bones[slot];
    bone.parent = layout.parents[slot];
    bone.parent_scale = bone.parent == kNoBone ? 1 : bones[bone.parent].scale[0];
    for (int i = 0; i < 3; ++i) {
      bone.offset[i] = ComponentAt(rest, slot, kPosition + i) * bone.parent_scale;
      bone.scale[i] = ComponentAt(rest, slot, kScale + i) * bone.parent_scale;
    }
  }
  return bones;
}

}  // namespace posewire
