#include "server/sessions/alarms.h"

#include <utility>

namespace posewire {

void Alarms::At(Clock::time_point time, std::function<void()> ring) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  if (!thread_.joinable()) thread_ = std::thread(&Alarms::Run, this);
  const auto alarm = alarms_.emplace(time, std::move(ring));
  if (alarm == alarms_.begin()) changed_.notify_one();
}

void Alarms::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Alarms::Run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (alarms_.empty()) {
      changed_.wait(lock);
    } else if (const Clock::time_point next = alarms_.begin()->first; next > Clock::now()) {
      changed_.wait_until(lock, next);
    } else {
      auto alarm = alarms_.extract(alarms_.begin());
      lock.unlock();
      std::exchange(alarm.mapped(), nullptr)();
      lock.lock();
    }
  }
}

}  // namespace posewire
