// Threads for jobs that may wait long for one session, so that no other session waits with them.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <thread>

#include "common/mutex.h"

namespace posewire {

// Thread-safe.
class JobThreads {
 public:
  ~JobThreads() { Join(); }

  // Runs the job on a new thread, unless one of that key is still running. If the system allows no
  // more threads, it runs on the caller's.
  void Run(const std::string& key, const std::function<void()>& job);
  // Waits for those that have been started.
  void Join();

 private:
  struct Running {
    std::thread thread;
    std::atomic<bool> done = false;
  };

  Mutex mutex_;
  std::map<std::string, Running> running_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
