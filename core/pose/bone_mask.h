// Per-bone weights, and the bones whose rotations combine in model space.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/pose/local_pose.h"

namespace posewire {

struct BoneMask {
  // A bone whose model-space rotation is needed.
  struct ChainBone {
    int slot = 0;
    int parent = -1;              // Index into `chain`.
    bool in_model_space = false;  // Otherwise it is only an ancestor of one that is.
  };

  // Both by bone, in the skeleton's order.
  BoneMask(const BoneLayout& layout, std::span<const double> bone_weights,
           const std::vector<bool>& in_model_space);

  float WeightAt(int slot) const { return weights[slot / kBlockBones][slot % kBlockBones]; }

  std::vector<BlockFloats> weights;   // By slot.
  std::vector<uint8_t> covers_block;  // Whether any weight in the block is above 0.
  std::vector<ChainBone> chain;       // By slot; empty if nothing is in model space.
};

// Model-space rotations along a mask's chain, reused from pose to pose.
struct ChainRotations {
  Quat source;
  Quat layer;
  Quat result;
};

// Given `out` as the local blend of `layer` over `source`, redoes the rotations that blend in model
// space. `out` is neither of the other two.
void BlendInModelSpace(const BoneMask& mask, const PoseBlock* source, const PoseBlock* layer,
                       double weight, int slots, std::vector<ChainRotations>& scratch,
                       PoseBlock* out);

// Given `out` with the rotations of `source`, turns its bones by the model-space rotations in
// `difference`. `out` is neither of the other two.
void AddInModelSpace(const BoneMask& mask, const PoseBlock* source, const PoseBlock* difference,
                     double weight, int slots, std::vector<ChainRotations>& scratch,
                     PoseBlock* out);

}  // namespace posewire
