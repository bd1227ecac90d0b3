// Float curves, which a recipe blends as it does bones.
#pragma once

#include <optional>
#include <vector>

#include "core/runtime/pose/pose_assets.h"

namespace posewire {

// Holds scratch space, so one thread at a time.
class CurveEvaluator {
 public:
  // Nothing if no clip of the recipe has the curve. In a blend, a side that lacks it counts as 0; a
  // mask whose layer lacks it leaves it alone.
  std::optional<double> Evaluate(const PoseAssets& assets, const Recipe& recipe, int id);

 private:
  std::optional<double> ValueOf(const PoseAssets& assets, const Recipe& recipe, const Op& op,
                                int id) const;

  std::vector<std::optional<double>> values_;  // By operation.
};

}  // namespace posewire
