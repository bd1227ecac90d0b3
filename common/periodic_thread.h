// A thread that repeats one job.
#pragma once

#include <chrono>
#include <thread>
#include <utility>

#include "common/mutex.h"
#include "common/thread.h"

namespace posewire {

// Only its owner's thread may start and stop it.
class PeriodicThread {
 public:
  using Clock = std::chrono::steady_clock;

  ~PeriodicThread() { Stop(); }

  // Runs `job` after `pause`, and again after each pause that it returns.
  template <typename Job>
  absl::Status Start(Clock::duration pause, Job job) {
    return StartThread(thread_, [this, pause, job = std::move(job)] {
      for (Clock::duration next = pause; Sleep(next);) next = job();
    });
  }

  // Waits for a run that has begun.
  void Stop() {
    MutexLock lock(mutex_);
    stopping_ = true;
    stop_asked_.Signal();
    lock.Unlock();
    if (thread_.joinable()) thread_.join();
  }

  // For a long job, on any thread, to end early.
  bool stopping() const {
    const MutexLock lock(mutex_);
    return stopping_;
  }

 private:
  // False once it is to stop.
  bool Sleep(Clock::duration pause) {
    const Clock::time_point until = Clock::now() + pause;
    const MutexLock lock(mutex_);
    while (!stopping_ && stop_asked_.WaitUntil(mutex_, until)) continue;
    return !stopping_;
  }

  mutable Mutex mutex_;
  CondVar stop_asked_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace posewire
