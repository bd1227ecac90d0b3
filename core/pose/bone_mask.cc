#include "core/pose/bone_mask.h"

namespace posewire {
namespace {

// Walks the chain, and gives each model-space bone the local rotation under which it has the model
// rotation that `combine(bone, source, layer)` returns.
template <typename Combine>
void WalkChain(const BoneMask& mask, const PoseBlock* source, const PoseBlock* layer, int slots,
               std::vector<ChainRotations>& model, PoseBlock* out, Combine combine) {
  if (model.size() < mask.chain.size()) model.resize(mask.chain.size());
  for (size_t i = 0; i < mask.chain.size() && mask.chain[i].slot < slots; ++i) {
    const BoneMask::ChainBone& bone = mask.chain[i];
    const ChainRotations above = bone.parent < 0 ? ChainRotations{} : model[bone.parent];
    ChainRotations& here = model[i];
    here.source = above.source * RotationAt(source, bone.slot);
    here.layer = above.layer * RotationAt(layer, bone.slot);
    if (bone.in_model_space) {
      here.result = combine(bone, here.source, here.layer);
      SetRotation(out, bone.slot, Normalized(Inverse(above.result) * here.result));
    } else {
      here.result = above.result * RotationAt(out, bone.slot);
    }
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

void BlendInModelSpace(const BoneMask& mask, const PoseBlock* source, const PoseBlock* layer,
                       double weight, int slots, std::vector<ChainRotations>& scratch,
                       PoseBlock* out) {
  WalkChain(mask, source, layer, slots, scratch, out,
            [&](const BoneMask::ChainBone& bone, const Quat& from, const Quat& to) {
              return Nlerp(from, to, weight * mask.WeightAt(bone.slot));
            });
}

void AddInModelSpace(const BoneMask& mask, const PoseBlock* source, const PoseBlock* difference,
                     double weight, int slots, std::vector<ChainRotations>& scratch,
                     PoseBlock* out) {
  WalkChain(mask, source, difference, slots, scratch, out,
            [&](const BoneMask::ChainBone& bone, const Quat& from, const Quat& /*unused*/) {
              return Nlerp({}, RotationAt(difference, bone.slot), weight) * from;
            });
}

}  // namespace posewire
