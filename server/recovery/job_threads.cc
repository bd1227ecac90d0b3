#include "server/recovery/job_threads.h"

#include "common/thread.h"

namespace posewire {

void JobThreads::Run(const std::string& key, const std::function<void()>& job) {
  MutexLock lock(mutex_);
  for (auto earlier = running_.begin(); earlier != running_.end();) {
    if (earlier->second.done) {
      earlier->second.thread.join();
      earlier = running_.erase(earlier);
    } else {
      ++earlier;
    }
  }
  if (running_.contains(key)) return;
  Running& running = running_[key];
  const auto work = [job, &running] {
    job();
    running.done = true;
  };
  if (StartThread(running.thread, work).ok()) return;
  running_.erase(key);
  lock.Unlock();
  job();
}

void JobThreads::Join() {
  std::map<std::string, Running> all;
  MutexLock lock(mutex_);
  all.swap(running_);
  lock.Unlock();
  for (auto& [key, running] : all) running.thread.join();
}

}  // namespace posewire
