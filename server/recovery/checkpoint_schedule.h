// When a session's next checkpoint is due.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "common/mutex.h"
#include "server/recovery/recovery_options.h"

namespace posewire {

// Thread-safe, and never waits for a step or the store.
class CheckpointSchedule {
 public:
  // Sessions that start together would stay in step, and their checkpoints would take a core in
  // bursts. So the one after each urgent checkpoint comes early, by an amount that `ordinal` picks.
  CheckpointSchedule(const RecoveryOptions& options, uint64_t ordinal);

  // The session has changed. This is on each step's path, where it is one atomic load.
  void NoteChange() {
    if (!changed_.load(std::memory_order_relaxed)) NoteFirstChange();
  }
  // The same, for a change that should be stored at once.
  void NoteUrgentChange();
  // Ends the pause after the last checkpoint, which the store may have lost.
  void EndPause();

  bool IsDue() const;

  // A copy has been taken, under the lock that changes are made under.
  void NoteTaken();
  // The store has answered for that copy. No other is due for `pause`.
  void NoteWritten(bool stored, std::chrono::nanoseconds pause);

  // How long the oldest change that is not in the store has waited; zero if there is none.
  std::chrono::nanoseconds Age() const;

 private:
  void NoteFirstChange();

  const RecoveryOptions& options_;
  const std::chrono::nanoseconds lead_;
  mutable Mutex mutex_;
  // Since the last copy was taken.
  std::atomic<bool> changed_ = false;
  TimePoint changed_at_ ABSL_GUARDED_BY(mutex_);
  bool urgent_ ABSL_GUARDED_BY(mutex_) = false;
  bool follows_urgent_ ABSL_GUARDED_BY(mutex_) = true;
  std::optional<TimePoint> unstored_since_ ABSL_GUARDED_BY(mutex_);
  TimePoint paused_until_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
