// One session's dealings with the store: its lease, and what it has yet to write.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "server/store/records.h"

namespace posewire {

// Thread-safe, and never waits for a step or the store.
class CheckpointState {
 public:
  using Clock = std::chrono::steady_clock;

  Lease lease() const;
  void set_lease(Lease lease);

  // The session has changed. This is on each step's path, where it is one atomic load.
  void NoteChange() {
    if (!changed_.load(std::memory_order_relaxed)) NoteFirstChange();
  }
  // The same, for a change that should be stored at once.
  void Hurry();

  bool IsDue(Clock::time_point now, Clock::duration interval) const;

  // A copy has been taken, under the lock that changes are made under.
  void NoteTaken();
  // The store has answered for that copy. No other is due for `rest`.
  void NoteWritten(bool stored, Clock::duration rest);

  // How long the oldest change that is not in the store has waited; zero if there is none.
  Clock::duration Age(Clock::time_point now) const;

  // Held from taking a copy until the store has answered, so that copies land in order.
  std::mutex& writing() { return writing_; }

 private:
  void NoteFirstChange();

  std::mutex writing_;
  mutable std::mutex mutex_;
  Lease lease_;
  // Since the last copy was taken.
  std::atomic<bool> changed_ = false;
  Clock::time_point changed_at_;
  bool urgent_ = false;
  std::optional<Clock::time_point> unstored_since_;
  Clock::time_point rest_until_;
};

}  // namespace posewire
