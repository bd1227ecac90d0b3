// Sets a player's time from a value, instead of letting it run.
#pragma once

#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"

namespace posewire {

struct PlayerStep;

// A clip's curve, in the form that gives a time for a value.
struct InverseCurve {
  struct Key {
    double value = 0;
    Time time = 0;

    POSEWIRE_FIELDS(value, time)
  };

  // The first and last time at which the curve has the value, or the nearest that it has.
  std::pair<Time, Time> TimesOf(double value) const;

  // From the clip's start to its end. Neither their times nor their values ever fall.
  std::vector<Key> keys;
  double sign = 1;           // -1 for a falling curve, whose values the keys hold negated.
  bool is_distance = false;  // Then it grows with a character's scale.

  POSEWIRE_FIELDS(keys, sign, is_distance)
};

struct ClockDriver {
  // Gives a running player its start, advance and rate. One that did not run in the previous step
  // jumps to its time, and crosses nothing on the way.
  void Drive(Character& character, Time dt, PlayerStep& step) const;

  int player = 0;
  Field<double> value;  // The curve's, or without one the time in seconds.
  std::optional<InverseCurve> curve;
  Field<bool> ran;

  POSEWIRE_FIELDS(player, value, curve, ran)
};

}  // namespace posewire
