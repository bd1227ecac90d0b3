// How long a session has gone unused.
#pragma once

#include <atomic>
#include <chrono>

namespace posewire {

// Using it reads no clock, so idle time counts from the first reading after the last use.
class IdleTimer {
 public:
  using Clock = std::chrono::steady_clock;

  void Touch() { touched_.store(true, std::memory_order_relaxed); }

  // Only one thread may ask.
  Clock::duration IdleTime(Clock::time_point now) {
    if (touched_.exchange(false)) idle_since_ = now;
    return now - idle_since_;
  }

 private:
  std::atomic<bool> touched_ = true;
  Clock::time_point idle_since_;
};

}  // namespace posewire
