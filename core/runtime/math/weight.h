// The thresholds at which a weight starts to count and stops mattering.
#pragma once

namespace posewire {

inline constexpr double kWeightEpsilon = 1e-5;

inline bool IsRelevant(double weight) { return weight > kWeightEpsilon; }
inline bool IsFull(double weight) { return weight >= 1 - kWeightEpsilon; }

// As std::clamp, in a form that compiles to two instructions and no branch.
inline double Clamped(double number, double least, double most) {
  const double raised = least > number ? least : number;
  return most < raised ? most : raised;
}

inline double ClampWeight(double weight) { return Clamped(weight, 0, 1); }

}  // namespace posewire
