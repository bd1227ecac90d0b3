#include "core/clip/timeline.h"

#include <utility>

namespace posewire {

Timeline::Timeline(std::vector<Time> times)
    : times_(std::move(times)), last_segment_(times_.size() - 2) {
  constexpr Time kStretchesPerFrame = 4;
  while ((times_.back() >> shift_) > kStretchesPerFrame * static_cast<Time>(times_.size()))
    ++shift_;
  uint32_t frame = 0;
  for (Time stretch = 0; stretch <= times_.back() >> shift_; ++stretch) {
    while (frame < last_segment_ && times_[frame + 1] <= stretch << shift_) ++frame;
    first_frames_.push_back(frame);
  }
}

size_t Timeline::MemoryBytes() const {
  return times_.capacity() * sizeof(Time) + first_frames_.capacity() * sizeof(uint32_t);
}

}  // namespace posewire
