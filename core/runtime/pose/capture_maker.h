// Makes captures. A session and a replica both use it, and so get the same bits.
#pragma once

#include "core/runtime/pose/capture.h"
#include "core/runtime/pose/curves.h"
#include "core/runtime/pose/recipe_runner.h"

namespace posewire {

// Velocities are measured over this much clip playback, so they do not depend on the tick rate.
inline constexpr Time kVelocityInterval = kSecond / 120;

class CaptureMaker {
 public:
  struct Velocity {
    CaptureHandle capture;
    double seconds_to_bound = 0;  // As MeasureVelocity() returns.
  };

  // The recipe's pose and curves, on the whole skeleton. Its LOD must be the full one.
  CaptureHandle FromRecipe(const PoseAssets& assets, const Recipe& recipe);

  // `before` is the pose that was kVelocityInterval before `now`.
  Velocity FromChange(const PoseAssets& assets, const Capture& before, const Capture& now);

  CapturePool& pool() { return pool_; }
  const CapturePool& pool() const { return pool_; }

 private:
  RecipeRunner runner_;
  CurveEvaluator curves_;
  CapturePool pool_;
};

}  // namespace posewire
