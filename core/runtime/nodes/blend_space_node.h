// Mixes looping clips that are placed on a line or a plane.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"
#include "core/runtime/math/angle.h"
#include "core/runtime/nodes/sample_weights.h"

namespace posewire {

struct BlendSpaceNode final : Node {
  struct Axis {
    double Coordinate(const UpdateContext& context) const {
      const double given = context.Number(value);
      return seam ? DegreesFrom(*seam, given) : given;
    }

    Expression value;
    // For an angle: where its turn starts. The samples there stand again a whole turn later.
    std::optional<double> seam;

    POSEWIRE_FIELDS(value, seam)
  };

  void Weigh(UpdateContext& context) const override {
    const double shared_rate = context.Number(rate);
    context.ClearChildWeights();
    for (const auto& [point, weight] :
         WeightsNear(field, x.Coordinate(context), y.Coordinate(context))) {
      if (weight == 0) continue;
      const int sample = samples[point];
      context.SetChildWeight(sample, std::min(context.child_weights()[sample] + weight, 1.0));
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

  Axis x;
  Axis y;
  Expression rate;
  std::vector<double> rates;  // By sample.
  BlendField field;
  std::vector<int> samples;  // By point of the field.

  POSEWIRE_FIELDS(x, y, rate, rates, field, samples)
};

}  // namespace posewire
