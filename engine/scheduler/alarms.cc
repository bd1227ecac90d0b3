#include "engine/scheduler/alarms.h"

#include <utility>

#include "common/thread.h"

namespace posewire {

absl::Status Alarms::Start() {
  const MutexLock lock(mutex_);
  return stopping_ ? absl::OkStatus() : StartThread(thread_, [this] { Run(); });
}

Alarms::Id Alarms::At(Clock::time_point time, std::function<void()> ring) {
  const MutexLock lock(mutex_);
  if (stopping_) return {};
  StartThread(thread_, [this] { Run(); }).IgnoreError();
  const auto alarm = alarms_.emplace(Id(time, ++ever_set_), std::move(ring)).first;
  if (alarm == alarms_.begin()) changed_.Signal();
  return alarm->first;
}

void Alarms::Cancel(const Id& alarm) {
  const MutexLock lock(mutex_);
  alarms_.erase(alarm);
}

void Alarms::Stop() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  changed_.Signal();
  if (thread_.joinable()) thread_.join();
}

size_t Alarms::waiting_count() const {
  const MutexLock lock(mutex_);
  return alarms_.size();
}

void Alarms::Run() {
  MutexLock lock(mutex_);
  while (!stopping_) {
    if (alarms_.empty()) {
      changed_.Wait(mutex_);
    } else if (const auto next = alarms_.begin()->first.first; next > Clock::now()) {
      changed_.WaitUntil(mutex_, next);
    } else {
      auto alarm = alarms_.extract(alarms_.begin());
      lock.Unlock();
      std::exchange(alarm.mapped(), nullptr)();
      lock.Lock();
    }
  }
}

}  // namespace posewire
