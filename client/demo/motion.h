// The character's movements, each as its stance at a time in seconds.
#pragma once

#include <initializer_list>

#include "client/demo/stance.h"

namespace posewire::demo {

// Seconds. The first four loop.
inline constexpr double kIdleLength = 3;
inline constexpr double kWalkLength = 1;
inline constexpr double kRunLength = 0.7;
inline constexpr double kAimLength = 2;
inline constexpr double kJumpLength = 1.2;
inline constexpr double kAttackLength = 0.9;
inline constexpr double kFlinchLength = 0.6;

// At 1.4 and 4 metres a second. The left foot lands at the start, and the right halfway.
Stance Walk(double time);
Stance Run(double time);

Stance Idle(double time);
Stance Aiming(double time);

// These start and end as Idle starts.
Stance Jump(double time);
Stance Attack(double time);
Stance Flinch(double time);

struct Key {
  double time;
  double value;
};

// A smooth curve through the keys that never overshoots them, and holds still outside them.
double Through(double time, std::initializer_list<Key> keys);

// The cosine of a number of whole turns.
double Wave(double turns);

}  // namespace posewire::demo
