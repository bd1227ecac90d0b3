#include "server/recovery/session_journal.h"

#include <algorithm>
#include <utility>

namespace posewire {

void SessionJournal::Append(std::string entry) {
  const MutexLock lock(mutex_);
  unstored_.emplace(++position_.serial, std::move(entry));
}

void SessionJournal::NoteBreak() {
  const MutexLock lock(mutex_);
  ++position_.breaks;
}

SessionJournal::Position SessionJournal::position() const {
  const MutexLock lock(mutex_);
  return position_;
}

std::optional<Journal> SessionJournal::Unstored() const {
  const MutexLock lock(mutex_);
  return stored_.breaks == position_.breaks ? std::optional(unstored_) : std::nullopt;
}

bool SessionJournal::IsStored(uint64_t serial) const {
  const MutexLock lock(mutex_);
  return serial <= stored_.serial;
}

void SessionJournal::NoteStored(const Position& position) {
  const MutexLock lock(mutex_);
  stored_ = {std::max(stored_.serial, position.serial), std::max(stored_.breaks, position.breaks)};
  unstored_.erase(unstored_.begin(), unstored_.upper_bound(stored_.serial));
}

bool SessionJournal::failing() const {
  const MutexLock lock(mutex_);
  return failed_serial_ > stored_.serial;
}

void SessionJournal::NoteFailure(uint64_t serial) {
  const MutexLock lock(mutex_);
  failed_serial_ = std::max(failed_serial_, serial);
}

}  // namespace posewire
