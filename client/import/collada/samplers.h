// Collada's animation curves.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "client/import/collada/document.h"
#include "client/import/common/spline.h"

namespace posewire {

// One spline for each of the `width` numbers that the sampler gives, or none if it has no keys. A
// failure's text continues "the animation ".
absl::StatusOr<std::vector<Spline>> ReadColladaSampler(ColladaDocument& document,
                                                       pugi::xml_node sampler, size_t width);

}  // namespace posewire
