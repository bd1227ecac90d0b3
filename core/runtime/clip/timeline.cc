#include "core/runtime/clip/timeline.h"

namespace posewire {

Timeline::Timeline(std::span<const Time> times) : last_inside_(times.back() - 1) {
  const auto uneven = [period = times[1]](Time a, Time b) { return b - a != period; };
  if (std::ranges::adjacent_find(times, uneven) == times.end()) {
    period_ = times[1];
    per_period_ = 1 / static_cast<double>(period_);
    return;
  }
  times_.assign(times.begin(), times.end());
  constexpr Time kStretchesPerFrame = 2;
  while ((times_.back() >> shift_) > kStretchesPerFrame * static_cast<Time>(times_.size()))
    ++shift_;
  first_frames_.reserve((last_inside_ >> shift_) + 1);
  uint32_t frame = 0;
  for (Time stretch = 0; stretch <= last_inside_ >> shift_; ++stretch) {
    while (times_[frame + 1] <= stretch << shift_) ++frame;
    first_frames_.push_back(frame);
  }
}

size_t Timeline::MemoryBytes() const {
  return times_.capacity() * sizeof(Time) + first_frames_.capacity() * sizeof(uint32_t);
}

}  // namespace posewire
