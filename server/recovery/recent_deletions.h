// The sessions that this server has deleted lately, which a rewind of the store could bring back.
#pragma once

#include <deque>
#include <vector>

#include "common/mutex.h"
#include "engine/sessions/session_contents.h"

namespace posewire {

// Thread-safe.
class RecentDeletions {
 public:
  void Add(const SessionId& id) {
    const MutexLock lock(mutex_);
    if (deleted_.size() == kCapacity) deleted_.pop_front();
    deleted_.push_back(id);
  }

  // Oldest first.
  std::vector<SessionId> All() const {
    const MutexLock lock(mutex_);
    return {deleted_.begin(), deleted_.end()};
  }

 private:
  static constexpr size_t kCapacity = 4096;

  mutable Mutex mutex_;
  std::deque<SessionId> deleted_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
