// The map between a looping clip's time and its sync group's phase.
#pragma once

#include <vector>

#include "core/math/time.h"

namespace posewire {

// Phase rises by 1 from each marker to the next, linearly in time, and is whole at a marker.
// Neither time nor phase is wrapped: a lap adds the clip's length to one and the marker count to
// the other.
class SyncTrack {
 public:
  SyncTrack() = default;
  // `markers` rise within [0, length); the first has the phase `first_phase`.
  SyncTrack(Time length, std::vector<Time> markers, int first_phase);

  double PhaseAt(Time time) const;
  Time TimeAt(double phase) const;

  // Phase per lap.
  double lap() const { return static_cast<double>(markers_.size() - 1); }

 private:
  Time length_ = 0;
  std::vector<Time> markers_;  // Then the first again, a lap later.
  int first_phase_ = 0;
};

}  // namespace posewire
