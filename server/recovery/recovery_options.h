// The times that govern checkpoints, leases and expiry.
#pragma once

#include <chrono>
#include <functional>

namespace posewire {

using TimePoint = std::chrono::steady_clock::time_point;
using MonotonicClock = std::function<TimePoint()>;

struct RecoveryOptions {
  // How long a change may wait to be checkpointed.
  std::chrono::milliseconds checkpoint_interval = std::chrono::seconds(2);
  // A session without a call or a watcher for this long is deleted. Zero: never.
  std::chrono::milliseconds session_expiry{0};
  // An owner that has not written to a shared store for this long is taken for dead.
  std::chrono::milliseconds lease = std::chrono::seconds(3);
  // The clock of all three, called from any thread. A test may give its own.
  MonotonicClock now = std::chrono::steady_clock::now;
};

}  // namespace posewire
