#include "core/runtime/pose/bone_mask.h"

namespace posewire {
namespace {

// Walks the chain, and gives each model-space bone the local rotation under which it has the model
// rotation that `combine(bone, source, layer)` returns.
template <typename Combine>
void WalkChain(const BoneMask& mask, const ChainPoses& poses, std::vector<ChainRotations>& model,
               Combine combine) {
  if (model.size() < mask.chain.size()) model.resize(mask.chain.size());
  for (size_t i = 0; i < mask.chain.size() && mask.chain[i].slot < poses.extent.slots; ++i) {
    const BoneMask::ChainBone& bone = mask.chain[i];
    const ChainRotations above = bone.parent < 0 ? ChainRotations{} : model[bone.parent];
    const Quat source = above.source * RotationAt(poses.source, bone.slot);
    const Quat layer = above.layer * RotationAt(poses.layer, bone.slot);
    const Quat result = bone.in_model_space ? combine(bone, source, layer)
                                            : above.result * RotationAt(poses.out, bone.slot);
    if (bone.in_model_space) {
      SetRotation(poses.out, bone.slot, Normalized(Inverse(above.result) * result));
    }
    const auto inherited = [&](const Quat& rotation, const PoseBlock* pose) {
      const PoseBlock* const scales = poses.extent.components > kScale ? pose : poses.rest;
      return InheritedRotation(rotation, VectorAt(scales, bone.slot, kScale));
    };
    model[i] = {inherited(source, poses.source), inherited(layer, poses.layer),
                inherited(result, poses.out)};
  }
}

}  // namespace

BoneMask::BoneMask(const BoneLayout& layout, std::span<const double> bone_weights,
                   const std::vector<bool>& in_model_space)
    : weights(layout.blocks()), covers_block(layout.blocks()) {
  std::vector<bool> needed(layout.size());
  for (int slot = layout.size() - 1; slot >= 0; --slot) {
    const int bone = layout.bones[slot];
    weights[slot / kBlockBones][slot % kBlockBones] = static_cast<float>(bone_weights[bone]);
    if (bone_weights[bone] > 0) covers_block[slot / kBlockBones] = 1;
    if (in_model_space[bone]) needed[slot] = true;
    if (needed[slot] && layout.parents[slot] != kNoBone) needed[layout.parents[slot]] = true;
  }
  std::vector<int> places(layout.size());
  for (int slot = 0; slot < layout.size(); ++slot) {
    if (!needed[slot]) continue;
    places[slot] = static_cast<int>(chain.size());
    const int parent = layout.parents[slot];
    chain.push_back(
        {slot, parent == kNoBone ? -1 : places[parent], in_model_space[layout.bones[slot]]});
  }
}

void BlendInModelSpace(const BoneMask& mask, const ChainPoses& poses, double weight,
                       std::vector<ChainRotations>& scratch) {
  WalkChain(mask, poses, scratch,
            [&](const BoneMask::ChainBone& bone, const Quat& from, const Quat& to) {
              return Nlerp(from, to, weight * mask.WeightAt(bone.slot));
            });
}

void AddInModelSpace(const BoneMask& mask, const ChainPoses& poses, double weight,
                     std::vector<ChainRotations>& scratch) {
  WalkChain(mask, poses, scratch,
            [&](const BoneMask::ChainBone& bone, const Quat& from, const Quat& /*unused*/) {
              return Nlerp({}, RotationAt(poses.layer, bone.slot), weight) * from;
            });
}

}  // namespace posewire
