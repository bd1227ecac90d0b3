#include "core/runtime/clip/timeline.h"

#include <utility>

namespace posewire {

Timeline::Timeline(std::vector<Time> times)
    : times_(std::move(times)), last_inside_(times_.back() - 1) {
  constexpr Time kStretchesPerFrame = 4;
  while ((times_.back() >> shift_) > kStretchesPerFrame * static_cast<Time>(times_.size()))
    ++shift_;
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
