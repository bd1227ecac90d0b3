#include "server/engine/checkpoint_state.h"

#include <utility>

namespace posewire {

Lease CheckpointState::lease() const {
  const std::lock_guard lock(mutex_);
  return lease_;
}

void CheckpointState::set_lease(Lease lease) {
  const std::lock_guard lock(mutex_);
  lease_ = std::move(lease);
}

void CheckpointState::Hurry() {
  NoteChange();
  const std::lock_guard lock(mutex_);
  urgent_ = true;
}

bool CheckpointState::IsDue(Clock::time_point now, Clock::duration interval) const {
  if (!changed_) return false;
  const std::lock_guard lock(mutex_);
  return now >= rest_until_ && (urgent_ || now >= changed_at_ + interval);
}

void CheckpointState::NoteTaken() {
  const std::lock_guard lock(mutex_);
  changed_ = false;
  urgent_ = false;
}

void CheckpointState::NoteWritten(bool stored, Clock::duration rest) {
  if (!stored) Hurry();
  const std::lock_guard lock(mutex_);
  rest_until_ = Clock::now() + rest;
  if (stored) unstored_since_ = changed_ ? std::optional(changed_at_) : std::nullopt;
}

CheckpointState::Clock::duration CheckpointState::Age(Clock::time_point now) const {
  const std::lock_guard lock(mutex_);
  return now - unstored_since_.value_or(now);
}

void CheckpointState::NoteFirstChange() {
  const std::lock_guard lock(mutex_);
  if (changed_.exchange(true)) return;
  changed_at_ = Clock::now();
  if (!unstored_since_) unstored_since_ = changed_at_;
}

}  // namespace posewire
