// Finds the part of a take that loops best.
#pragma once

#include <optional>

#include "client/mocap/take.h"

namespace posewire {

struct Cycle {
  // Frames of the take that are nearly alike.
  int first = 0;
  int last = 0;
  // Whether it goes somewhere, or only sways on the spot.
  bool travels = false;
};

// Of a take that travels, one straight stride at its steady speed. Of any other, a few seconds.
// Nothing if no two frames are alike enough.
std::optional<Cycle> FindCycle(const Take& take);

}  // namespace posewire
