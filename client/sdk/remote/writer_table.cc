#include "client/sdk/remote/writer_table.h"

namespace posewire {
namespace {

// More than one, so that the table shrinks again; few, because each costs a call.
constexpr size_t kRetiredPerNewWriter = 2;

}  // namespace

WriterTable::~WriterTable() {
  for (const auto& [session, entry] : entries_) {
    // One wait for a server or a store that is away is enough.
    if (!connection_.expects_server() || absl::IsUnavailable(entry.writer->Finish())) break;
  }
}

std::shared_ptr<SessionWriter> WriterTable::Find(const std::string& session) {
  const MutexLock lock(mutex_);
  const auto entry = entries_.find(session);
  return entry == entries_.end() ? nullptr : entry->second.writer;
}

std::shared_ptr<SessionWriter> WriterTable::Use(const std::string& session) {
  MutexLock lock(mutex_);
  if (!entries_.contains(session)) {
    lock.Unlock();
    RetireIdle();
    lock.Lock();
  }
  Entry& entry = entries_[session];
  if (entry.writer == nullptr) entry.writer = std::make_shared<SessionWriter>(connection_, session);
  entry.used = Clock::now();
  return entry.writer;
}

void WriterTable::Forget(const std::string& session) {
  // Its stream is closed after the lock is let go.
  const std::shared_ptr<SessionWriter> last_use = Find(session);
  const MutexLock lock(mutex_);
  entries_.erase(session);
}

std::vector<std::pair<std::string, WriterTable::Entry>> WriterTable::PickIdle() {
  std::vector<std::pair<std::string, Entry>> idle;
  const MutexLock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (auto& [session, entry] : entries_) {
    // A writer that is held elsewhere is in a call.
    if (now - entry.used < idle_after_ || entry.writer.use_count() > 1) continue;
    entry.used = now;
    idle.emplace_back(session, entry);
    if (idle.size() == kRetiredPerNewWriter) break;
  }
  return idle;
}

void WriterTable::RetireIdle() {
  for (const auto& [session, picked] : PickIdle()) {
    if (!connection_.expects_server() || !picked.writer->Retire()) continue;
    const MutexLock lock(mutex_);
    const auto entry = entries_.find(session);
    if (entry != entries_.end() && entry->second.used == picked.used) entries_.erase(entry);
  }
}

}  // namespace posewire
