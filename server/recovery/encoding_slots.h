// Bounds how many large checkpoints are encoded at once, each of which takes a core and memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <thread>

#include "common/mutex.h"

namespace posewire {

// A session of more than this is checkpointed alone, and smaller ones in batches of up to as much.
inline constexpr size_t kLargeSessionBytes = size_t{4} << 20;

// One for every four cores.
inline size_t CheckpointThreadCount() {
  static const size_t kCount = std::max(std::thread::hardware_concurrency() / 4, 1U);
  return kCount;
}

// A semaphore, held with std::unique_lock. libstdc++ 12's own can miss a wake-up.
class EncodingSlots {
 public:
  void lock() {
    const MutexLock guard(mutex_);
    while (free_ == 0) freed_.Wait(mutex_);
    --free_;
  }
  void unlock() {
    const MutexLock guard(mutex_);
    ++free_;
    freed_.Signal();
  }

 private:
  Mutex mutex_;
  CondVar freed_;
  size_t free_ ABSL_GUARDED_BY(mutex_) = CheckpointThreadCount();
};

}  // namespace posewire
