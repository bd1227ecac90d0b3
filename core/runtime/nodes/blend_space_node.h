// Mixes looping clips that are placed on a line or a plane.
#pragma once

#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"
#include "core/runtime/nodes/sample_weights.h"

namespace posewire {

struct BlendSpaceNode final : Node {
  void Weigh(UpdateContext& context) const override {
    const double shared_rate = context.Number(rate);
    context.ClearChildWeights();
    for (const auto& [sample, weight] : WeightsNear(field, context.Number(x), context.Number(y))) {
      if (weight == 0) continue;
      context.SetChildWeight(sample, weight);
      context.SetRate(sample, shared_rate * rates[sample]);
    }
  }

  PoseId Emit(Emitter& emitter) const override {
    WeightedMix mix(emitter);
    for (int i = 0, end = static_cast<int>(rates.size()); i < end; ++i) {
      if (emitter.ChildWeight(i) > 0) mix.Add(emitter.Child(i), emitter.ChildWeight(i));
    }
    return mix.pose();
  }

  Expression x;
  Expression y;
  Expression rate;
  std::vector<double> rates;  // By sample.
  BlendField field;

  POSEWIRE_FIELDS(x, y, rate, rates, field)
};

}  // namespace posewire
