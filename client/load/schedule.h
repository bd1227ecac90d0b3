// When one session's ticks fall due, and how long each then waited.
#pragma once

#include <chrono>
#include <cstdint>

#include "client/load/tally.h"

namespace posewire::load {

using Clock = std::chrono::steady_clock;

inline Clock::duration Seconds(double seconds) {
  return std::chrono::round<Clock::duration>(std::chrono::duration<double>(seconds));
}

// The ticks that fall due from `from`, and before `until`, are the ones that count.
struct Window {
  Clock::time_point from;
  Clock::time_point until;
};

// Ticks fall due at a fixed rate whatever the server does, so a stall shows in the latency of every
// tick that it held up. A late session sends its ticks back to back; those over a second late are
// never sent, and count as answered by the next reply.
class Schedule {
 public:
  Schedule(Clock::time_point first, double rate) : first_(first), rate_(rate) {}

  // Of the oldest tick that has no answer.
  Clock::time_point next_due() const { return Due(answered_); }

  // Counts what a step that was sent and answered at these times answers.
  void Answer(Clock::time_point sent, Clock::time_point answered, const Window& window,
              Tally& tally);

  // Counts the window's unanswered ticks as missed, with the time that they have waited so far.
  void Abandon(Clock::time_point now, const Window& window, Tally& tally);

 private:
  Clock::time_point Due(uint64_t tick) const {
    return first_ + Seconds(static_cast<double>(tick) / rate_);
  }

  Clock::time_point first_;
  double rate_;
  uint64_t answered_ = 0;
};

}  // namespace posewire::load
