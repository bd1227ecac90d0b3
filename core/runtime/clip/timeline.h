// The frame times that all of a packed clip's bones share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <span>
#include "core/runtime/fields.h"
#include "core/runtime/math/time.h"

namespace posewire {

// A time as the share of the way from one frame to the next.
struct FramePoint {
  uint32_t frame = 0;
  double share = 0;
};

class Timeline {
 public:
  // At least two times, rising from 0.
  explicit Timeline(std::span<const Time> times);
  Timeline() = default;

  // `time` lies within the timeline. Takes constant time unless frames crowd together.
  FramePoint Locate(Time time) const {
    // The last frame starts no segment, so its time is sought just before it.
    const Time sought = std::min(time, last_inside_);
    if (period_ > 0) {
      // The half keeps rounding from taking a frame's own time into the one before.
      const auto frame = static_cast<Time>((static_cast<double>(sought) + 0.5) * per_period_);
      return {static_cast<uint32_t>(frame), Ratio(time - frame * period_, period_)};
    }
    const Time* const times = times_.data();
    size_t frame = first_frames_[static_cast<size_t>(sought >> shift_)];
    // The usual single step is taken without a branch, which a crowd would keep mispredicting.
    frame += times[frame + 1] <= sought ? 1 : 0;
    while (times[frame + 1] <= sought) ++frame;
    return {static_cast<uint32_t>(frame),
            Ratio(time - times[frame], times[frame + 1] - times[frame])};
  }

  size_t size() const { return period_ > 0 ? last_inside_ / period_ + 2 : times_.size(); }
  size_t MemoryBytes() const;

  POSEWIRE_FIELDS(period_, per_period_, times_, first_frames_, shift_, last_inside_)

 private:
  // Frames that are evenly spaced need no tables.
  Time period_ = 0;
  double per_period_ = 0;

  std::vector<Time> times_;
  // For each stretch of 2^shift_ counts, the segment in which it starts.
  std::vector<uint32_t> first_frames_;
  int shift_ = 0;
  Time last_inside_ = 0;
};

}  // namespace posewire
