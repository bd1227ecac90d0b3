// The map between a looping clip's time and its sync group's phase.
#pragma once

#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/math/time.h"

namespace posewire {

// Phase rises by 1 from each marker to the next, linearly in time, and is whole at a marker.
// Neither time nor phase is wrapped: a lap adds the clip's length to one and the marker count to
// the other.
class SyncTrack {
 public:
  // A phase, as its whole part and the rest.
  struct Place {
    int64_t marker = 0;
    double share = 0;
  };

  SyncTrack() = default;
  // `markers` rise within [0, length); the first has the phase `first_phase`.
  SyncTrack(Time length, const std::vector<Time>& markers, int first_phase);

  Place PlaceAt(Time time) const {
    if (time < 0 || time >= length_) [[unlikely]]
      return PlaceInOtherLap(time);
    const Time* from = times_.data();
    int64_t marker = first_marker_;
    for (; from[1] <= time; ++from) ++marker;
    return {marker, Ratio(time - from[0], from[1] - from[0])};
  }

  Time TimeAt(Place place) const {
    const int64_t index = place.marker - first_marker_;
    if (index < 0 || index > count_) [[unlikely]]
      return TimeInOtherLap(place);
    return times_[index] + Scaled(times_[index + 1] - times_[index], place.share);
  }

  double PhaseAt(Time time) const;
  Time TimeAt(double phase) const;

  // Phase per lap.
  double lap() const { return static_cast<double>(count_); }
  // Phase per second at rate 1, and its inverse.
  double pace() const { return pace_; }
  double seconds_per_marker() const { return seconds_per_marker_; }

  POSEWIRE_FIELDS(length_, count_, times_, first_marker_, pace_, seconds_per_marker_)

 private:
  Place PlaceInOtherLap(Time time) const;
  Time TimeInOtherLap(Place place) const;

  Time length_ = 0;
  int64_t count_ = 0;
  // The markers, between the last of the lap before and the first of the lap after.
  std::vector<Time> times_;
  int64_t first_marker_ = 0;  // The phase of the first of those.
  double pace_ = 0;
  double seconds_per_marker_ = 0;
};

}  // namespace posewire
