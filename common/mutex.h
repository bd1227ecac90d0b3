// The standard library's locks, with the annotations that clang's -Wthread-safety checks. Abseil's
// have them too, but ThreadSanitizer cannot follow Debian's build of those.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>

#include "absl/base/thread_annotations.h"

// The caller of a function, or of a lambda, must hold the mutex.
#define POSEWIRE_REQUIRES(mutex) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex)

namespace posewire {

class ABSL_LOCKABLE Mutex {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { mutex_.lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { mutex_.unlock(); }
  bool try_lock() ABSL_EXCLUSIVE_TRYLOCK_FUNCTION(true) { return mutex_.try_lock(); }

 private:
  friend class CondVar;

  std::mutex mutex_;
};

// Holds a mutex until the end of its scope, except between Unlock() and Lock().
class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : lock_(mutex) {}
  MutexLock(Mutex& mutex, std::adopt_lock_t held) POSEWIRE_REQUIRES(mutex) : lock_(mutex, held) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;

  void Unlock() ABSL_UNLOCK_FUNCTION() { lock_.unlock(); }
  void Lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { lock_.lock(); }

 private:
  std::unique_lock<Mutex> lock_;
};

// Runs `work` without the mutex, and holds it again afterwards, even if `work` throws.
template <typename Work>
void RunUnlocked(Mutex& mutex, Work work) POSEWIRE_REQUIRES(mutex) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  struct Relock {
    ~Relock() { mutex.lock(); }
    Mutex& mutex;
  } const relock{mutex};
  mutex.unlock();
  work();
}

class CondVar {
 public:
  void Signal() { condition_.notify_one(); }
  void SignalAll() { condition_.notify_all(); }

  // Both may return for no reason, so call them in a loop. WaitUntil() is false once it is late.
  void Wait(Mutex& mutex) POSEWIRE_REQUIRES(mutex) {
    std::unique_lock lock(mutex.mutex_, std::adopt_lock);
    condition_.wait(lock);
    lock.release();
  }
  bool WaitUntil(Mutex& mutex, std::chrono::steady_clock::time_point deadline)
      POSEWIRE_REQUIRES(mutex) {
    std::unique_lock lock(mutex.mutex_, std::adopt_lock);
    const std::cv_status outcome = condition_.wait_until(lock, deadline);
    lock.release();
    return outcome == std::cv_status::no_timeout;
  }

 private:
  std::condition_variable condition_;
};

// A readers-writer lock, held through the two classes below.
class ABSL_LOCKABLE SharedMutex : public std::shared_mutex {};

class ABSL_SCOPED_LOCKABLE ReaderLock : std::shared_lock<std::shared_mutex> {
 public:
  explicit ReaderLock(SharedMutex& mutex) ABSL_SHARED_LOCK_FUNCTION(mutex) : shared_lock(mutex) {}
  ~ReaderLock() ABSL_UNLOCK_FUNCTION() = default;
};

class ABSL_SCOPED_LOCKABLE WriterLock : std::unique_lock<std::shared_mutex> {
 public:
  explicit WriterLock(SharedMutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex)
      : unique_lock(mutex) {}
  ~WriterLock() ABSL_UNLOCK_FUNCTION() = default;
};

}  // namespace posewire
