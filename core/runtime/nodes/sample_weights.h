// The weights of a blend space's or an aim offset's samples.
#pragma once

#include <array>
#include <utility>

#include "core/runtime/base/ranges.h"
#include "core/runtime/geometry/blend_field.h"
#include "core/runtime/math/weight.h"

namespace posewire {

// As BlendField::WeightsAt(), for any finite point.
inline std::array<SampleWeight, 3> WeightsNear(const BlendField& field, double x, double y) {
  return field.WeightsAt({Clamped(x, -kLargestCoordinate, kLargestCoordinate),
                          Clamped(y, -kLargestCoordinate, kLargestCoordinate)});
}

// The same in order of sample, so that mixing them in turn is continuous.
inline std::array<SampleWeight, 3> OrderedWeights(const BlendField& field, double x, double y) {
  std::array<SampleWeight, 3> weights = WeightsNear(field, x, y);
  for (const int first : {0, 1, 0}) {
    if (weights[first].sample > weights[first + 1].sample)
      std::swap(weights[first], weights[first + 1]);
  }
  return weights;
}

}  // namespace posewire
