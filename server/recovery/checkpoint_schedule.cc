#include "server/recovery/checkpoint_schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace posewire {
namespace {

// Multiples of the golden ratio spread evenly, however many there are.
std::chrono::nanoseconds LeadOf(const RecoveryOptions& options, uint64_t ordinal) {
  constexpr std::chrono::milliseconds kLongestLead(2000);
  const double share = std::fmod(static_cast<double>(ordinal) * std::numbers::phi, 1);
  return std::chrono::duration_cast<std::chrono::nanoseconds>(
      std::min(options.checkpoint_interval, kLongestLead) * share);
}

}  // namespace

CheckpointSchedule::CheckpointSchedule(const RecoveryOptions& options, uint64_t ordinal)
    : options_(options), lead_(LeadOf(options, ordinal)) {}

void CheckpointSchedule::NoteUrgentChange() {
  NoteChange();
  const MutexLock lock(mutex_);
  urgent_ = true;
}

void CheckpointSchedule::EndPause() {
  const MutexLock lock(mutex_);
  paused_until_ = {};
}

bool CheckpointSchedule::IsDue() const {
  if (!changed_) return false;
  const MutexLock lock(mutex_);
  const TimePoint now = options_.now();
  const TimePoint ahead = follows_urgent_ ? now + lead_ : now;
  return now >= paused_until_ && (urgent_ || ahead >= changed_at_ + options_.checkpoint_interval);
}

void CheckpointSchedule::NoteTaken() {
  const MutexLock lock(mutex_);
  changed_ = false;
  follows_urgent_ = urgent_;
  urgent_ = false;
}

void CheckpointSchedule::NoteWritten(bool stored, std::chrono::nanoseconds pause) {
  if (!stored) NoteUrgentChange();
  const MutexLock lock(mutex_);
  paused_until_ = options_.now() + pause;
  if (stored) unstored_since_ = changed_ ? std::optional(changed_at_) : std::nullopt;
}

std::chrono::nanoseconds CheckpointSchedule::Age() const {
  const MutexLock lock(mutex_);
  return unstored_since_ ? options_.now() - *unstored_since_ : std::chrono::nanoseconds(0);
}

void CheckpointSchedule::NoteFirstChange() {
  const MutexLock lock(mutex_);
  if (changed_.exchange(true)) return;
  changed_at_ = options_.now();
  if (!unstored_since_) unstored_since_ = changed_at_;
}

}  // namespace posewire
