#include "server/engine/watcher.h"

#include <utility>

namespace posewire {

Watcher::Watcher(Host& host, std::string session, double rate,
                 std::function<void(Watcher&)> compose)
    : host_(host),
      session_(std::move(session)),
      period_(rate > 0 ? PeriodOf(rate) : Alarms::Clock::duration::zero()),
      compose_(std::move(compose)) {}

void Watcher::Next(Reader reader) {
  {
    const std::lock_guard lock(mutex_);
    reader_ = std::move(reader);
    ScheduleIfDue();
  }
  Flush();
}

void Watcher::Cancel() {
  {
    const std::lock_guard lock(mutex_);
    offered_.clear();
    end_ = absl::OkStatus();
    if (alarm_) host_.alarms.Cancel(*alarm_);
  }
  Flush();
}

void Watcher::Notify() {
  const std::lock_guard lock(mutex_);
  has_news_ = true;
  ScheduleIfDue();
}

bool Watcher::has_news() const {
  const std::lock_guard lock(mutex_);
  return has_news_;
}

void Watcher::Offer(v1::WatchResponse message) {
  const std::lock_guard lock(mutex_);
  if (end_) return;
  offered_.push_back(std::move(message));
  has_news_ = false;
  scheduled_ = false;
  // Slots keep to a grid, so that small delays do not lower the rate.
  const Alarms::Clock::time_point now = Alarms::Clock::now();
  next_slot_ = (now < next_slot_ + period_ ? next_slot_ : now) + period_;
}

void Watcher::End(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  if (!end_) end_ = status;
}

bool Watcher::ended() const {
  const std::lock_guard lock(mutex_);
  return end_.has_value();
}

void Watcher::Flush() {
  std::unique_lock lock(mutex_);
  if (!reader_) return;
  Update update = std::nullopt;
  if (!offered_.empty()) {
    update = std::move(offered_.front());
    offered_.pop_front();
  } else if (!end_) {
    return;
  } else if (!end_->ok()) {
    update = *end_;
  }
  const Reader reader = std::exchange(reader_, nullptr);
  lock.unlock();
  reader(std::move(update));
}

void Watcher::ScheduleIfDue() {
  if (!reader_ || !has_news_ || scheduled_ || !offered_.empty() || end_) return;
  scheduled_ = true;
  if (next_slot_ <= Alarms::Clock::now()) {
    PostCompose();
    return;
  }
  alarm_ = host_.alarms.At(next_slot_, [weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->PostCompose();
  });
}

void Watcher::PostCompose() {
  host_.workers.PostBackground(session_, [self = shared_from_this()] {
    if (!self->ended()) self->compose_(*self);
    self->Flush();
  });
}

}  // namespace posewire
