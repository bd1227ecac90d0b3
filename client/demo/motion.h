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
inline constexpr double kStartLength = 1.3;
inline constexpr double kStopLength = 1.3;
inline constexpr double kTurnLength = 1;
inline constexpr double kVaultLength = 1.4;
inline constexpr double kDuckLength = 0.7;
inline constexpr double kBlockLength = 0.4;
inline constexpr double kFidgetLength = 2.5;

// At 1.4 and 4 metres a second. The left foot lands at the start, and the right halfway.
Stance Walk(double time);
Stance Run(double time);

Stance Idle(double time);
Stance Aiming(double time);

// These start and end as Idle starts.
Stance Jump(double time);
Stance Attack(double time);
Stance Flinch(double time);
Stance TurnLeft(double time);  // By a quarter turn.
Stance Vault(double time);     // Onto a ledge 1 m up.
Stance Duck(double time);
Stance LookAround(double time);
Stance Stretch(double time);

// From Idle into Walk, forward or in reverse. Each reaches the start of that 0.3 s before its end.
Stance StartWalking(double time);
Stance StartBacking(double time);
// From the start of Walk to Idle.
Stance StopWalking(double time);

// Raises the free arm, as if it bore a shield.
Stance Block(double time);
// Holds the sword before the body, within reach of the free hand. It loops as Idle does.
Stance OnGuard(double time);

struct Key {
  double time;
  double value;
};

// A smooth curve through the keys that never overshoots them, and holds still outside them.
double Through(double time, std::initializer_list<Key> keys);

// The cosine of a number of whole turns.
double Wave(double turns);

}  // namespace posewire::demo
