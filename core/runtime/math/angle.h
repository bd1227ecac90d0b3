// Angles in degrees, which are the same after a whole turn.
#pragma once

#include <cmath>

namespace posewire {

// The same angle from above -180 to 180. `degrees` is finite.
inline double WrappedDegrees(double degrees) {
  const double rest = std::fmod(degrees, 360);
  if (rest > 180) return rest - 360;
  return rest + (rest <= -180 ? 360 : 0.0);
}

// The same angle from `start` to a whole turn past it.
inline double DegreesFrom(double start, double degrees) {
  const double past = WrappedDegrees(degrees - start);
  return start + (past < 0 ? past + 360 : past);
}

}  // namespace posewire
