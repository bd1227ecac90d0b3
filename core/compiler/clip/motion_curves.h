// Curves of a clip's root motion, for distance matching.
#pragma once

#include <string_view>
#include <vector>

#include "core/compiler/clip/animation.h"

namespace posewire {

// `distance` and `distance_left`, in metres along the path, and `heading` and `heading_left`, in
// degrees. The animation travels.
std::vector<SourceCurve> MotionCurves(const Animation& animation);

inline bool IsDistanceCurve(std::string_view name) {
  return name == "distance" || name == "distance_left";
}

}  // namespace posewire
