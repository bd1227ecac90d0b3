// The shapes of fades.
#pragma once

#include <cstdint>

#include "core/runtime/math/time.h"
#include "core/runtime/math/weight.h"

namespace posewire {

// Numbered as in the API and in stored state. The first is linear too.
enum class Easing : uint8_t { kDefault, kLinear, kEaseIn, kEaseOut, kEaseInOut };

// A fade's weight at the share `s` of its duration, from 0 to 1.
inline double Eased(Easing easing, double s) {
  switch (easing) {
    case Easing::kEaseIn:
      return s * s;
    case Easing::kEaseOut:
      return 1 - (1 - s) * (1 - s);
    case Easing::kEaseInOut:
      return s * s * (3 - 2 * s);
    default:
      return s;
  }
}

// A weight on its linear way to 0 or 1, where the whole way takes `blend_time`.
inline double Faded(double weight, bool on, Time dt, Time blend_time) {
  const double step = blend_time > 0 ? Ratio(dt, blend_time) : 1;
  return ClampWeight(on ? weight + step : weight - step);
}

}  // namespace posewire
