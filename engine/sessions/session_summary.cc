#include "engine/sessions/session_summary.h"

#include <utility>

namespace posewire {

void SessionSummary::PublishSettings(const SessionId& id, const BoundedSession& session,
                                     const WriterFence& fence, double tick_rate,
                                     const std::string& recording) {
  v1::SessionInfo settings;
  settings.set_name(id.name);
  settings.set_incarnation(id.incarnation);
  settings.set_graph(session.state().graph()->id());
  *settings.mutable_options() = session.state().options();
  settings.set_tick_rate(tick_rate);
  settings.set_recording(recording);
  settings.set_epoch(fence.epoch());
  settings.set_setbacks(fence.setbacks());
  if (const auto earlier = session.earlier_behavior_version()) {
    settings.set_earlier_behavior_version(*earlier);
  }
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

v1::SessionInfo SessionSummary::DescribeFully(const MessageSession& session) const {
  v1::SessionInfo info = Describe();
  info.set_hash(session.Hash());
  for (const uint64_t character : session.character_ids()) info.add_characters(character);
  return info;
}

SessionSummary::Progress SessionSummary::progress() const {
  const MutexLock lock(mutex_);
  return progress_;
}

}  // namespace posewire
