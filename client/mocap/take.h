// A take of motion capture, as the paths of a few joints at even times.
#pragma once

#include <array>
#include <vector>

#include "client/humanoid/humanoid.h"

namespace posewire {

// A place on the floor, and radians about Y from facing +Z.
struct GroundPose {
  Quat rotation() const { return AboutAxis(kUpward, heading); }

  Vec3 position;
  double heading = 0;
};

struct TakeFrame {
  // When to sample the clip for it.
  Time time = 0;
  Vec3 pelvis;
  // The pelvis, the head, and the middle and end of each limb.
  std::vector<Vec3> joints;
  // By side: the ankle and the toes.
  std::array<std::array<Vec3, 2>, 2> feet;
  // Under the pelvis, without the sway of each step. Its heading never wraps.
  GroundPose ground;
};

struct Take {
  int size() const { return static_cast<int>(frames.size()); }

  // At least two.
  std::vector<TakeFrame> frames;
  // Seconds from each frame to the next.
  double interval = 0;
  double leg_length = 1;
};

// The clip must have a length. A first frame that holds a calibration pose, as CMU's do, gives way
// to the second.
Take SampleTake(const Armature& armature, const Humanoid& body, const SourceClip& clip);

// The value that this share of them, from 0 to 1, is below. There must be some.
double Quantile(std::vector<double> values, double share);

}  // namespace posewire
