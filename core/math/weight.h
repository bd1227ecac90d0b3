// The thresholds at which a weight starts to count and stops mattering.
#pragma once

#include <algorithm>

namespace posewire {

inline constexpr double kWeightEpsilon = 1e-5;

inline bool IsRelevant(double weight) { return weight > kWeightEpsilon; }
inline bool IsFull(double weight) { return weight >= 1 - kWeightEpsilon; }
inline double ClampWeight(double weight) { return std::clamp(weight, 0.0, 1.0); }

}  // namespace posewire
