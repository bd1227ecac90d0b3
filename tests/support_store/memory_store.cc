#include "tests/support_store/memory_store.h"

#include <algorithm>

#include "core/base/status.h"
#include "server/store/failures.h"
#include "server/store/session_rules.h"

namespace posewire::test {

MemoryStore::State MemoryStore::Save() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

void MemoryStore::Rewind(State state) {
  const std::lock_guard lock(mutex_);
  state_ = std::move(state);
  state_.index.rewind = ++rewind_;
  rewound_at_ = now_();
  if (state_.index.revision != 0) state_.index.revision = ++revisions_;
}

void MemoryStore::SetFull(bool full) {
  const std::lock_guard lock(mutex_);
  full_ = full;
}

absl::StatusOr<std::optional<LibraryIndex>> MemoryStore::ReadLibrary(uint64_t known_revision) {
  const std::lock_guard lock(mutex_);
  return state_.index.revision == known_revision ? std::nullopt : std::optional(state_.index);
}

absl::StatusOr<uint64_t> MemoryStore::ChangeLibrary(const LibraryChange& change) {
  const std::lock_guard lock(mutex_);
  if (change.base_revision != state_.index.revision) return LibraryChanged();
  if (full_ && (!change.listed.empty() || change.removed_records.empty())) {
    return StoreFull(Describe(), "no room");
  }
  for (const auto& [key, value] : change.set_records) state_.index.records[key] = value;
  for (const std::string& key : change.removed_records) state_.index.records.erase(key);
  AddContents(change.listed);
  for (const Content& content : change.listed) state_.listed.insert(content.id);
  for (const std::string& id : change.unlisted) state_.listed.erase(id);
  RemoveLooseContents();
  return state_.index.revision = ++revisions_;
}

absl::StatusOr<std::string> MemoryStore::ReadContent(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (!state_.contents.contains(id)) return ContentNotStored(id);
  return state_.contents[id];
}

absl::StatusOr<Lease> MemoryStore::CreateSession(const SessionWrite& first) {
  const std::lock_guard lock(mutex_);
  if (full_) return StoreFull(Describe(), "no room");
  POSEWIRE_RETURN_IF_ERROR(Write(first, /*creating=*/true));
  return first.lease;
}

absl::StatusOr<StoredSession> MemoryStore::ClaimSession(const SessionClaim& claim) {
  const std::lock_guard lock(mutex_);
  std::optional<StoredSession> found = Find(claim.session);
  if (!found || (claim.if_incarnation != 0 && claim.if_incarnation != found->lease.incarnation)) {
    return SessionNotStored(claim.session);
  }
  POSEWIRE_ASSIGN_OR_RETURN(found->lease.epoch, JudgeClaim(claim, found->lease));
  found->lease.owner = claim.owner;
  Record& record = SetLease(found->lease, claim.lifetime);
  found->loads = record.session.loads;
  if (claim.loads) ++record.session.loads;
  found->state = record.session.state;
  found->journal = record.session.journal;
  return *std::move(found);
}

absl::StatusOr<std::vector<absl::Status>> MemoryStore::WriteSessions(
    std::span<const SessionWrite> writes) {
  const std::lock_guard lock(mutex_);
  const auto grows = [](const auto& write) { return write.checkpoint || !write.journal.empty(); };
  if (full_ && std::ranges::any_of(writes, grows)) return StoreFull(Describe(), "no room");
  std::vector<absl::Status> outcomes;
  for (const SessionWrite& write : writes) outcomes.push_back(Write(write, /*creating=*/false));
  RemoveLooseContents();
  return outcomes;
}

absl::StatusOr<LeaseChanges> MemoryStore::Heartbeat(const std::string& owner) {
  const std::lock_guard lock(mutex_);
  state_.heartbeats[owner] = now_();
  return LeaseChanges{rewind_, state_.taken[owner]};
}

absl::StatusOr<StoredSession> MemoryStore::FindSession(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (std::optional<StoredSession> found = Find(name)) return *std::move(found);
  return SessionNotStored(name);
}

absl::StatusOr<std::vector<StoredSession>> MemoryStore::ListSessions(const std::string& after,
                                                                     size_t limit) {
  const std::lock_guard lock(mutex_);
  std::vector<StoredSession> sessions;
  for (const auto& [name, record] : state_.records) {
    if (name > after && sessions.size() < limit) sessions.push_back(*Find(name));
  }
  return sessions;
}

absl::Status MemoryStore::DeleteSession(const std::string& name, uint64_t if_incarnation) {
  const std::lock_guard lock(mutex_);
  if (if_incarnation != 0) state_.tombstones.emplace(name, if_incarnation);
  const std::optional<StoredSession> found = Find(name);
  if (!found || (if_incarnation != 0 && if_incarnation != found->lease.incarnation)) {
    return SessionNotStored(name);
  }
  Remove(name);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> MemoryStore::ExpireSessions(size_t limit) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  if (rewind_ != 0 && now_() < rewound_at_ + kExpiryPauseAfterRewind) return names;
  for (const auto& [name, record] : state_.records) {
    if (record.expires <= now_() && names.size() < limit) names.push_back(name);
  }
  for (const std::string& name : names) Remove(name);
  return names;
}

std::optional<StoredSession> MemoryStore::Find(const std::string& name) const {
  const auto since = [this](TimePoint time) {
    return std::chrono::duration_cast<std::chrono::milliseconds>(now_() - time);
  };
  if (!state_.records.contains(name)) return std::nullopt;
  const Record& record = state_.records.at(name);
  StoredSession found{.lease = record.session.lease,
                      .summary = record.session.summary,
                      .silence = since(record.touched)};
  if (state_.heartbeats.contains(found.lease.owner)) {
    found.silence = std::min(found.silence, since(state_.heartbeats.at(found.lease.owner)));
  }
  if (record.rewind != rewind_) found.since_rewind = since(rewound_at_);
  return found;
}

absl::Status MemoryStore::Write(const SessionWrite& write, bool creating) {
  const Lease& lease = write.lease;
  const std::optional<StoredSession> stored = Find(lease.session);
  const bool removed = state_.tombstones.contains({lease.session, lease.incarnation});
  POSEWIRE_RETURN_IF_ERROR(JudgeWrite(write, stored ? &*stored : nullptr, removed, creating));
  state_.tombstones.erase({lease.session, lease.incarnation});
  Record& record = SetLease(lease, write.lifetime);
  if (write.release) record.session.lease.owner.clear();
  Journal& journal = record.session.journal;
  for (const auto& [serial, entry] : write.journal) journal[serial] = entry;
  if (!write.checkpoint) return absl::OkStatus();

  const bool same_lease = stored && stored->lease.incarnation == lease.incarnation &&
                          stored->lease.epoch == lease.epoch;
  journal.erase(journal.begin(),
                same_lease ? journal.upper_bound(write.checkpoint->journal_serial) : journal.end());
  record.session.loads = 0;
  record.session.state = write.checkpoint->state;
  record.session.summary = write.checkpoint->summary;
  AddContents(write.checkpoint->needs);
  record.needs.clear();
  for (const Content& content : write.checkpoint->needs) record.needs.insert(content.id);
  return absl::OkStatus();
}

MemoryStore::Record& MemoryStore::SetLease(const Lease& lease, std::chrono::milliseconds lifetime) {
  Record& record = state_.records[lease.session];
  if (record.session.lease.owner != lease.owner) ++state_.taken[record.session.lease.owner];
  record.session.lease = lease;
  record.touched = now_();
  record.expires = lifetime.count() > 0 ? now_() + lifetime : TimePoint::max();
  record.rewind = rewind_;
  return record;
}

void MemoryStore::Remove(const std::string& name) {
  state_.tombstones.emplace(name, state_.records.at(name).session.lease.incarnation);
  state_.records.erase(name);
  RemoveLooseContents();
}

void MemoryStore::AddContents(const std::vector<Content>& contents) {
  for (const Content& content : contents) {
    if (!state_.contents.contains(content.id)) state_.contents[content.id] = content.bytes();
  }
}

void MemoryStore::RemoveLooseContents() {
  std::erase_if(state_.contents, [this](const auto& content) {
    const auto needs = [&](const auto& named) {
      return named.second.needs.contains(content.first);
    };
    return !state_.listed.contains(content.first) && std::ranges::none_of(state_.records, needs);
  });
}

}  // namespace posewire::test
