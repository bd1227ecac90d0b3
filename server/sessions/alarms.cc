#include "server/sessions/alarms.h"

#include <utility>

#include "server/sessions/thread.h"

namespace posewire {

absl::Status Alarms::Start() {
  const std::lock_guard lock(mutex_);
  return stopping_ ? absl::OkStatus() : StartThread(thread_, [this] { Run(); });
}

Alarms::Id Alarms::At(Clock::time_point time, std::function<void()> ring) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return {};
  StartThread(thread_, [this] { Run(); }).IgnoreError();
  const auto alarm = alarms_.emplace(Id(time, ++ever_set_), std::move(ring)).first;
  if (alarm == alarms_.begin()) changed_.notify_one();
  return alarm->first;
}

void Alarms::Cancel(const Id& alarm) {
  const std::lock_guard lock(mutex_);
  alarms_.erase(alarm);
}

void Alarms::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

size_t Alarms::waiting_count() const {
  const std::lock_guard lock(mutex_);
  return alarms_.size();
}

void Alarms::Run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (alarms_.empty()) {
      changed_.wait(lock);
    } else if (const auto next = alarms_.begin()->first.first; next > Clock::now()) {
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
