#include "core/compiler/nodes/mask_weights.h"

#include <optional>

#include "core/runtime/clip/skeleton.h"
#include "core/runtime/math/weight.h"

namespace posewire {

std::vector<double> MaskWeights(const v1::MultiBlendPerBoneNode::Mask& mask, const NameTable& bones,
                                std::span<const int> parents) {
  std::vector<std::optional<double>> increases(parents.size());
  for (const v1::MultiBlendPerBoneNode::Branch& branch : mask.branches()) {
    if (const std::optional<int> bone = FindName(bones, branch.bone())) {
      increases[*bone] = branch.has_weight_increase() ? branch.weight_increase() : 1;
    }
  }
  std::vector<double> weights(parents.size());
  for (size_t bone = 0; bone < parents.size(); ++bone) {
    const int parent = parents[bone];
    if (!increases[bone] && parent != kNoBone) increases[bone] = increases[parent];
    weights[bone] =
        ClampWeight((parent == kNoBone ? 0 : weights[parent]) + increases[bone].value_or(0));
  }
  return weights;
}

}  // namespace posewire
