// The weights of FBX's blend shapes, as curves.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/baking.h"
#include "client/import/fbx/takes.h"

namespace posewire {

struct FbxBlendShape {
  const FbxObject* channel = nullptr;
  std::string curve_name;
  double rest_weight = 0;
};

// Those that a take moves or that rest at a weight other than 0, and with `all` the others after
// them. Adds those weights to the scene.
absl::StatusOr<std::vector<FbxBlendShape>> FindFbxBlendShapes(const FbxDocument& document,
                                                              const FbxAnimation& animation,
                                                              bool all, WorkBudget& budget,
                                                              Scene& scene);

absl::Status AddFbxBlendShapeCurves(const std::vector<FbxBlendShape>& shapes, const FbxTake& take,
                                    WorkBudget& budget, v1::Clip& clip);

}  // namespace posewire
