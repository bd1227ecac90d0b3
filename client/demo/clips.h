// The character's movements, sampled into frames.
#pragma once

#include <string>
#include <vector>

#include "client/demo/skeleton.h"

namespace posewire::demo {

inline constexpr double kFramesPerSecond = 60;

struct Clip {
  std::string name;
  // Evenly spaced, the first at time 0 and the last at the clip's end.
  std::vector<LocalPose> frames;
};

std::vector<Clip> Clips();

// Those that the tour adds.
std::vector<Clip> TourClips();

}  // namespace posewire::demo
