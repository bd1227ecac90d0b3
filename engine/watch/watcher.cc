#include "engine/watch/watcher.h"

#include <utility>

namespace posewire {

Watcher::Watcher(Workers& workers, Alarms& alarms, const std::string& session, double rate,
                 std::function<void(Watcher&)> compose)
    : workers_(workers),
      alarms_(alarms),
      // No session's name has a newline.
      queue_("\nwatchers of " + session),
      period_(rate > 0 ? PeriodOf(rate) : Alarms::Clock::duration::zero()),
      compose_(std::move(compose)) {}

void Watcher::Next(Reader reader) {
  {
    const MutexLock lock(mutex_);
    reader_ = std::move(reader);
    ScheduleIfDue();
  }
  Deliver();
}

void Watcher::Cancel() {
  {
    const MutexLock lock(mutex_);
    promised_.clear();
    offered_.clear();
    end_ = absl::OkStatus();
    if (alarm_) alarms_.Cancel(*alarm_);
  }
  Deliver();
}

void Watcher::Notify() {
  const MutexLock lock(mutex_);
  has_news_ = true;
  ScheduleIfDue();
}

bool Watcher::has_news() const {
  const MutexLock lock(mutex_);
  return has_news_;
}

void Watcher::Promise(Composer composer) {
  const MutexLock lock(mutex_);
  if (end_) return;
  promised_.push_back(std::move(composer));
  has_news_ = false;
  scheduled_ = false;
  // Slots keep to a grid, so that small delays do not lower the rate.
  const Alarms::Clock::time_point now = Alarms::Clock::now();
  next_slot_ = (now < next_slot_ + period_ ? next_slot_ : now) + period_;
}

void Watcher::End(const absl::Status& status) {
  const MutexLock lock(mutex_);
  if (!end_) end_ = status;
}

bool Watcher::ended() const {
  const MutexLock lock(mutex_);
  return end_.has_value();
}

void Watcher::Flush() {
  for (const MutexLock composing(composing_);;) {
    MutexLock taking(mutex_);
    if (promised_.empty()) break;
    const Composer composer = std::move(promised_.front());
    taking.Unlock();
    Update update = composer();

    const MutexLock lock(mutex_);
    if (promised_.empty()) break;  // It has been cancelled.
    promised_.pop_front();
    if (!update.ok()) {
      promised_.clear();
      end_ = update.status();
    } else if (*update) {
      offered_.push_back(**std::move(update));
    }
  }
  Deliver();
}

void Watcher::Deliver() {
  MutexLock lock(mutex_);
  if (!reader_) return;
  Update update = std::nullopt;
  if (!offered_.empty()) {
    update = std::move(offered_.front());
    offered_.pop_front();
  } else if (!end_ || !promised_.empty()) {
    return;
  } else if (!end_->ok()) {
    update = *end_;
  }
  const Reader reader = std::exchange(reader_, nullptr);
  lock.Unlock();
  reader(std::move(update));
}

void Watcher::ScheduleIfDue() {
  if (!reader_ || !has_news_ || scheduled_ || !promised_.empty() || !offered_.empty() || end_)
    return;
  scheduled_ = true;
  if (next_slot_ <= Alarms::Clock::now()) {
    PostCompose();
    return;
  }
  alarm_ = alarms_.At(next_slot_, [weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->PostCompose();
  });
}

void Watcher::PostCompose() {
  workers_.PostAlways(queue_, [self = shared_from_this()] {
    if (!self->ended()) self->compose_(*self);
    self->Flush();
  });
}

}  // namespace posewire
