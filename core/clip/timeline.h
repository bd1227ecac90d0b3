// The frame times that all of a packed clip's bones share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/math/time.h"

namespace posewire {

// A time as the share of the way from one frame to the next.
struct FramePoint {
  uint32_t frame = 0;
  double share = 0;
};

class Timeline {
 public:
  // At least two times, rising from 0.
  explicit Timeline(std::vector<Time> times);
  Timeline() = default;

  // `time` lies within the timeline. Takes constant time unless frames crowd together.
  FramePoint Locate(Time time) const {
    uint32_t frame = first_frames_[time >> shift_];
    // The usual single step is taken without a branch, which a crowd would keep mispredicting.
    frame = std::min(frame + (times_[frame + 1] <= time ? 1 : 0), last_segment_);
    while (frame < last_segment_ && times_[frame + 1] <= time) ++frame;
    return {frame, Ratio(time - times_[frame], times_[frame + 1] - times_[frame])};
  }

  size_t size() const { return times_.size(); }
  size_t MemoryBytes() const;

 private:
  std::vector<Time> times_;
  // For each stretch of 2^shift_ counts, the segment in which it starts.
  std::vector<uint32_t> first_frames_;
  int shift_ = 0;
  uint32_t last_segment_ = 0;
};

}  // namespace posewire
