// Per-bone weights, and the bones whose rotations combine in model space.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/pose/local_pose.h"

namespace posewire {

struct BoneMask {
  // A bone whose model-space rotation is needed.
  struct ChainBone {
    int slot = 0;
    int parent = -1;              // Index into `chain`.
    bool in_model_space = false;  // Otherwise it is only an ancestor of one that is.

    POSEWIRE_FIELDS(slot, parent, in_model_space)
  };

  // Both by bone, in the skeleton's order.
  BoneMask(const BoneLayout& layout, std::span<const double> bone_weights,
           const std::vector<bool>& in_model_space);
  BoneMask() = default;

  float WeightAt(int slot) const { return weights[slot / kBlockBones][slot % kBlockBones]; }

  std::vector<BlockFloats> weights;   // By slot.
  std::vector<uint8_t> covers_block;  // Whether any weight in the block is above 0.
  std::vector<ChainBone> chain;       // By slot; empty if nothing is in model space.

  POSEWIRE_FIELDS(weights, covers_block, chain)
};

// What a bone of a mask's chain hands on to its children, in model space.
struct ChainRotations {
  Quat source;
  Quat layer;
  Quat result;
};

// The poses of an operation in model space. `out` is none of the others.
struct ChainPoses {
  const PoseBlock* source;
  const PoseBlock* layer;
  PoseBlock* out;
  const PoseBlock* rest;  // Has the scales, if the extent does not.
  PoseExtent extent;
};

// Given `out` as the local blend of `layer` over `source`, redoes the rotations that blend in model
// space.
void BlendInModelSpace(const BoneMask& mask, const ChainPoses& poses, double weight,
                       std::vector<ChainRotations>& scratch);

// Given `out` with the rotations of `source`, turns its bones by the model-space differences in
// `layer`.
void AddInModelSpace(const BoneMask& mask, const ChainPoses& poses, double weight,
                     std::vector<ChainRotations>& scratch);

}  // namespace posewire
