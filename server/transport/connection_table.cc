#include "server/transport/connection_table.h"

#include <algorithm>
#include <utility>

#include "core/base/limits.h"
#include "server/limits/machine.h"

namespace posewire {

ConnectionTable::Room ConnectionTable::FindRoom(Clock::time_point now) {
  const uint64_t capacity = Capacity();
  if (entries_.size() >= std::min<uint64_t>(capacity, sweep_at_)) ForgetClosed(now);
  if (entries_.size() < capacity) return Room::kFree;
  const auto is_idle = [](const auto& entry) { return entry->admitted_calls == 0; };
  const uint64_t idle = std::ranges::count_if(entries_, is_idle);
  return entries_.size() - idle < capacity ? Room::kHeldByIdle : Room::kNone;
}

ConnectionTable::Clock::time_point ConnectionTable::Add(const Accepted& accepted,
                                                        Clock::time_point now) {
  const std::shared_ptr<Entry> entry(new Entry{accepted.peer, SocketReference(accepted.socket),
                                               callers_.Connect(accepted.peer.host, now)});
  entry->idle_since = entry->rates->served_from();
  entries_.push_back(entry);
  const MutexLock lock(mutex_);
  by_peer_[entry->peer] = entry;
  return entry->rates->served_from();
}

std::shared_ptr<ConnectionTable::Entry> ConnectionTable::Find(const Peer& peer) const {
  const MutexLock lock(mutex_);
  const auto found = by_peer_.find(peer);
  return found == by_peer_.end() ? nullptr : found->second;
}

void ConnectionTable::NoteUnanswered(const Entry& entry, Unanswered how) const {
  const absl::Status verdict = entry.rates->NoteUnanswered(how, Clock::now());
  if (verdict.ok()) return;
  options_.on_ended(entry.peer, verdict);
  entry.socket.Reset();
}

uint64_t ConnectionTable::Capacity() const {
  return std::min(options_.limits.connections, DescriptorsForConnections());
}

void ConnectionTable::ForgetClosed(Clock::time_point now) {
  constexpr size_t kFewestBetweenSweeps = 1024;
  std::erase_if(entries_, [this](const std::shared_ptr<Entry>& entry) {
    if (entry->socket.IsOpen()) return false;
    const MutexLock lock(mutex_);
    const auto found = by_peer_.find(entry->peer);
    if (found != by_peer_.end() && found->second == entry) by_peer_.erase(found);
    return true;
  });
  callers_.Sweep(now);
  sweep_at_ = 2 * entries_.size() + kFewestBetweenSweeps;
}

void ConnectionTable::EvictIdle(Clock::time_point now) {
  const uint64_t capacity = Capacity();
  std::vector<std::pair<Clock::time_point, Entry*>> idle;
  uint64_t staying = 0;
  for (const std::shared_ptr<Entry>& entry : entries_) {
    if (entry->evicted) continue;
    ++staying;
    const Clock::time_point since = entry->idle_since;
    if (entry->admitted_calls == 0 && now - since >= options_.least_idle_time) {
      idle.emplace_back(since, entry.get());
    }
  }
  std::ranges::sort(idle);
  // An eighth at a time, so that each sweep pays for many connections.
  const uint64_t wanted = capacity - capacity / 8 - 1;
  const absl::Status why = PastLimit(SpecOf(&Limits::connections).id, capacity, "",
                                     "it was idle, and its room is needed");
  for (size_t i = 0; i < idle.size() && staying > wanted; ++i, --staying) {
    Entry& entry = *idle[i].second;
    entry.evicted = true;
    entry.socket.ShutDown();
    options_.on_ended(entry.peer, why);
  }
}

}  // namespace posewire
