// Adds an additive layer to a pose.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct AdditiveNode final : Node {
  void Weigh(UpdateContext& context) const override {
    context.SetChildWeight(0, 1);
    context.SetChildWeight(1, context.Weight(weight));
  }

  PoseId Emit(Emitter& emitter) const override {
    return emitter.Layer(OpKind::kAdd, 0, emitter.Child(0), emitter.Child(1),
                         emitter.ChildWeight(1));
  }

  Expression weight;

  POSEWIRE_FIELDS(weight)
};

}  // namespace posewire
