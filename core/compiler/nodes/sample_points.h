// The places of a blend space's or an aim offset's samples.
#pragma once

#include <optional>
#include <vector>

#include "core/compiler/nodes/node_builder.h"
#include "core/runtime/geometry/blend_field.h"

namespace posewire {

// Checks the places of the node's `samples`, whose coordinates have those field names.
std::optional<BlendField> BuildBlendField(const std::vector<Point2>& points,
                                          std::string_view x_field, std::string_view y_field,
                                          NodeBuilder& builder);

}  // namespace posewire
