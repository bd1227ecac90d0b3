// The places of a blend space's or an aim offset's samples.
#pragma once

#include <optional>
#include <vector>

#include "core/base/messages.h"
#include "core/geometry/blend_field.h"
#include "core/graph/node_builder.h"
#include "core/math/weight.h"

namespace posewire {

// Checks the places of the node's `samples`, whose coordinates have those field names.
std::optional<BlendField> BuildBlendField(const std::vector<Point2>& points,
                                          std::string_view x_field, std::string_view y_field,
                                          NodeBuilder& builder);

// As BlendField::WeightsAt(), for any finite point.
inline std::array<SampleWeight, 3> WeightsNear(const BlendField& field, double x, double y) {
  return field.WeightsAt({Clamped(x, -kLargestCoordinate, kLargestCoordinate),
                          Clamped(y, -kLargestCoordinate, kLargestCoordinate)});
}

// The same in order of sample, so that mixing them in turn is continuous.
std::array<SampleWeight, 3> OrderedWeights(const BlendField& field, double x, double y);

}  // namespace posewire
