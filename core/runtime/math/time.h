// Time as an integer, so that clocks never drift and every common tick rate is exact.
#pragma once

#include <cmath>
#include <cstdint>

namespace posewire {

// A count of 1/705,600,000 s.
using Time = int64_t;

inline constexpr Time kSecond = 705'600'000;

// The longest clip, fade or blend.
inline constexpr double kLongestSeconds = 3600;
inline constexpr Time kLongestTime = 3600 * kSecond;

// Rounds to nearest, halves away from zero. `count` must be finite and fit.
inline Time RoundToTime(double count) {
  // Adding a whole half would carry the largest number below one half up to 1.
  constexpr double kJustUnderHalf = 0.5 - 0x1p-54;
  return static_cast<Time>(count + std::copysign(kJustUnderHalf, count));
}

inline Time FromSeconds(double seconds) { return RoundToTime(seconds * kSecond); }
inline double ToSeconds(Time time) { return static_cast<double>(time) / kSecond; }
inline Time Scaled(Time time, double factor) {
  return RoundToTime(static_cast<double>(time) * factor);
}
inline double Ratio(Time part, Time whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

// A time from an asset, which stores floats: one within float rounding of a multiple of 1/600 s is
// that multiple.
inline Time FromAssetSeconds(double seconds) {
  const Time multiple = RoundToTime(seconds * 600) * (kSecond / 600);
  // A few units in the last place, since exporters compute their times in floats as well.
  const bool near = std::abs(ToSeconds(multiple) - seconds) <= std::abs(seconds) * 0x1p-22;
  return near ? multiple : FromSeconds(seconds);
}

// `time` wrapped into [0, length), for a length above 0.
inline Time Wrapped(Time time, Time length) {
  if (static_cast<uint64_t>(time) < static_cast<uint64_t>(length)) [[likely]]
    return time;
  const Time rest = time % length;
  return rest < 0 ? rest + length : rest;
}

}  // namespace posewire
