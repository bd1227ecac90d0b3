// Evaluates a node's pose in the middle of an update, to keep it.
#pragma once

#include <vector>

#include "core/runtime/graph/emitter.h"
#include "core/runtime/pose/capture_maker.h"

namespace posewire {

class Capturer {
 public:
  // The node's pose and curves from the character's state, on the whole skeleton whatever its LOD.
  // For kNone, the character's own.
  CaptureHandle Take(const Character& character, const StepScratch& scratch, int node,
                     Moment moment, Time nudge);

  CaptureMaker& maker() { return maker_; }
  const CapturePool& pool() const { return maker_.pool(); }

 private:
  // Spreads a weight of 1 from the node through the child weights that the character holds.
  void WeighFrom(const Character& character, int node);

  std::vector<double> weights_;
  std::vector<int> nodes_;
  Emitter emitter_;
  RecipeStore store_;
  CaptureMaker maker_;
};

}  // namespace posewire
