#include "engine/sessions/session_summary.h"

#include <utility>

namespace posewire {

void SessionSummary::PublishSettings(v1::SessionInfo settings) {
  const MutexLock lock(mutex_);
  settings_ = std::move(settings);
}

void SessionSummary::PublishProgress(const MessageSession& session, size_t watchers,
                                     bool steps_in_doubt) {
  // Adding memory up takes a while, and a session that is always busy is never caught idle.
  if (const auto now = std::chrono::steady_clock::now(); now >= measure_after_) {
    memory_bytes_ = session.MemoryBytes();
    measure_after_ = now + std::chrono::seconds(1);
  }
  const MutexLock lock(mutex_);
  progress_ = {.sequence = session.sequence(),
               .tick = session.tick(),
               .oldest_tick = session.oldest_tick(),
               .seconds = session.seconds(),
               .characters = session.character_count(),
               .watchers = watchers,
               .memory_bytes = memory_bytes_,
               .steps_in_doubt = steps_in_doubt};
}

v1::SessionInfo SessionSummary::Describe() const {
  const MutexLock lock(mutex_);
  v1::SessionInfo info = settings_;
  info.set_sequence(progress_.sequence);
  info.set_tick(progress_.tick);
  info.set_oldest_tick(progress_.oldest_tick);
  info.set_seconds(progress_.seconds);
  info.set_character_count(progress_.characters);
  info.set_watcher_count(progress_.watchers);
  info.set_steps_in_doubt(progress_.steps_in_doubt);
  return info;
}

SessionSummary::Progress SessionSummary::progress() const {
  const MutexLock lock(mutex_);
  return progress_;
}

}  // namespace posewire
