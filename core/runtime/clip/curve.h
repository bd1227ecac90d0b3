// A number as a function of time.
#pragma once

#include <cstdint>
#include <vector>

#include "core/runtime/fields.h"

namespace posewire {

enum class Interpolation : uint8_t { kConstant, kLinear, kCubic };

// The cubic from `from` to `to` at the share `s` of a segment, with slopes per whole segment.
inline double Hermite(double from, double leave_slope, double to, double arrive_slope, double s) {
  const double rest = 1 - s;
  return from + (to - from) * s * s * (3 - 2 * s) + leave_slope * s * rest * rest -
         arrive_slope * s * s * rest;
}

struct Curve {
  struct Key {
    double time = 0;  // Seconds.
    double value = 0;
    Interpolation interpolation = Interpolation::kLinear;  // Of the segment after this key.
    double arrive_tangent = 0;                             // Value per second.
    double leave_tangent = 0;

    POSEWIRE_FIELDS(time, value, interpolation, arrive_tangent, leave_tangent)
  };

  // Holds the end values outside the keys.
  double At(double time) const;

  std::vector<Key> keys;  // At least one; times never decrease.

  POSEWIRE_FIELDS(keys)
};

}  // namespace posewire
