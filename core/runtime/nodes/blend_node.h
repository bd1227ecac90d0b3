// Mixes two poses.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct BlendNode final : Node {
  void Weigh(UpdateContext& context) const override {
    const double share = context.Weight(weight);
    context.SetChildWeight(0, 1 - share);
    context.SetChildWeight(1, share);
  }

  PoseId Emit(Emitter& emitter) const override {
    return emitter.Blend(emitter.Child(0), emitter.Child(1), emitter.ChildWeight(1));
  }

  Expression weight;

  POSEWIRE_FIELDS(weight)
};

}  // namespace posewire
