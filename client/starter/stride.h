// Measures a walk or a run: how fast it goes, and when its feet land.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/compiler/rig/rig.h"

namespace posewire {

// The bones that make up a character, without cameras and helpers.
struct Body {
  std::vector<int> bones;
  // Metres, above 0.
  double size = 1;
};

struct Footfall {
  bool left = false;
  double seconds = 0;
};

// Whatever the clip does not show clearly is left empty.
struct Stride {
  // The topmost bone that carries the body over the ground.
  std::optional<int> travel_bone;
  // Metres a second: that bone's, or on the spot that of the ground under the feet.
  std::optional<double> speed;
  // Whether the last pose is the first, travel aside.
  bool seamless = false;
  // In order of time, the feet taking turns. Only a seamless clip has any.
  std::vector<Footfall> footfalls;
};

// Feet are known by their bones' roles or names.
Stride MeasureStride(const Rig& rig, const Body& body, const SourceClip& clip);

}  // namespace posewire
