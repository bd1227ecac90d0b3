#include "core/runtime/graph/sync_track.h"

namespace posewire {

SyncTrack::SyncTrack(Time length, const std::vector<Time>& markers, int first_phase)
    : length_(length),
      count_(static_cast<int64_t>(markers.size())),
      times_{markers.back() - length},
      first_marker_(first_phase - 1),
      pace_(lap() / ToSeconds(length)),
      seconds_per_marker_(ToSeconds(length) / lap()) {
  times_.insert(times_.end(), markers.begin(), markers.end());
  times_.push_back(markers.front() + length);
}

double SyncTrack::PhaseAt(Time time) const {
  const Place place = PlaceAt(time);
  return static_cast<double>(place.marker) + place.share;
}

Time SyncTrack::TimeAt(double phase) const {
  const double whole = std::floor(phase);
  return TimeAt(Place{static_cast<int64_t>(whole), phase - whole});
}

// NOLINTBEGIN(misc-no-recursion): each calls back once, within the first lap.
SyncTrack::Place SyncTrack::PlaceInOtherLap(Time time) const {
  const Time within = Wrapped(time, length_);
  const Place place = PlaceAt(within);
  return {place.marker + (time - within) / length_ * count_, place.share};
}

Time SyncTrack::TimeInOtherLap(Place place) const {
  const int64_t index = place.marker - first_marker_;
  const int64_t laps = (index - Wrapped(index, count_)) / count_;
  return laps * length_ + TimeAt(Place{place.marker - laps * count_, place.share});
}
// NOLINTEND(misc-no-recursion)

}  // namespace posewire
