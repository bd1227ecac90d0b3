// Which way a body faces over time, as a turn about Y.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/runtime/math/quat.h"
#include "core/runtime/math/time.h"

namespace posewire {

// The twist of a rotation about Y, in radians from -pi to pi. It is singular upside down.
double TwistAboutY(const Quat& rotation);

// The heading is the twist while the body is roughly upright. From one upright stretch to the next
// it moves evenly, the shorter way, and after the last it follows the body's turning about Y.
class HeadingTrack {
 public:
  // `rotation_at` is the identity at time 0, and smooth between `breaks`, which rise from 0.
  HeadingTrack(std::span<const Time> breaks, const std::function<Quat(Time)>& rotation_at);

  // In radians. `rotation` is the one at that time.
  double At(Time time, const Quat& rotation) const;

 private:
  // A stretch of time in which the heading is linear, instead of the twist.
  struct Bridge {
    Time from = 0;
    Time to = 0;
    double heading = 0;  // At `from`.
    double turn = 0;
  };

  std::vector<Bridge> bridges_;  // In order of time.
};

}  // namespace posewire
