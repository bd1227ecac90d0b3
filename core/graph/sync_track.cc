#include "core/graph/sync_track.h"

#include <algorithm>
#include <utility>

namespace posewire {

SyncTrack::SyncTrack(Time length, std::vector<Time> markers, int first_phase)
    : length_(length), markers_(std::move(markers)), first_phase_(first_phase) {
  markers_.push_back(markers_.front() + length);
}

double SyncTrack::PhaseAt(Time time) const {
  const Time within = Wrapped(time - markers_.front(), length_) + markers_.front();
  const auto next = std::upper_bound(markers_.begin(), markers_.end(), within);
  const double laps = within == time ? 0 : Ratio(time - within, length_);
  return laps * lap() + static_cast<double>(first_phase_ + (next - 1 - markers_.begin())) +
         Ratio(within - next[-1], next[0] - next[-1]);
}

Time SyncTrack::TimeAt(double phase) const {
  const double whole = std::floor(phase);
  const auto markers = static_cast<int64_t>(markers_.size() - 1);
  const int64_t passed = static_cast<int64_t>(whole) - first_phase_;
  const int64_t marker = Wrapped(passed, markers);
  const int64_t laps = marker == passed ? 0 : (passed - marker) / markers;
  return laps * length_ + markers_[marker] +
         Scaled(markers_[marker + 1] - markers_[marker], phase - whole);
}

}  // namespace posewire
