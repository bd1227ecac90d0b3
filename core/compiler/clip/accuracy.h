// Judges whether an approximation of an animation's frame is close enough.
#pragma once

#include <vector>

#include "core/compiler/clip/animation.h"

namespace posewire {

// A packed clip may be off by 0.05% of the size of its bones' bounds and by 0.25 degrees, in model
// space. Interpolating between frames and rounding keys each get a quarter of that.
class Accuracy {
 public:
  Accuracy(const Skeleton& skeleton, const Animation& animation);

  bool IsClose(const AnimationFrame& exact, const AnimationFrame& approximate) const;

 private:
  struct ModelBone {
    Affine matrix;
    Quat rotation;
  };

  // A difference is judged by its effect on the rest pose.
  std::vector<ModelBone> ToModel(const AnimationFrame& frame) const;

  // The size of the bones that move. Still ones may stand anywhere, and would loosen the measure.
  double MovingSize(const Animation& animation) const;

  const Skeleton& skeleton_;
  bool additive_;
  double distance_ = 0;
};

}  // namespace posewire
