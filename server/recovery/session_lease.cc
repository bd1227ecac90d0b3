#include "server/recovery/session_lease.h"

namespace posewire {

Lease SessionLease::lease() const {
  const MutexLock lock(mutex_);
  return lease_;
}

void SessionLease::set_lease(Lease lease) {
  const MutexLock lock(mutex_);
  lease_ = std::move(lease);
}

std::optional<OwnershipState> SessionLease::Apply(OwnershipEvent event) {
  const MutexLock lock(mutex_);
  const std::optional<OwnershipState> next = NextState(state_, event);
  state_ = next.value_or(state_);
  if (next == OwnershipState::kActive) rest_epoch_ = 0;
  if (next == OwnershipState::kAtRest) rest_epoch_ = lease_.epoch;
  return next;
}

bool SessionLease::releasing() const {
  const MutexLock lock(mutex_);
  return state_ == OwnershipState::kReleasing;
}

Lease SessionLease::NoteCopied(SessionCopy& copy, bool for_release) {
  schedule_.NoteTaken();
  const MutexLock lock(mutex_);
  copy.checkpoint.set_at_rest_in_epoch(for_release ? lease_.epoch : rest_epoch_.load());
  copy.checkpoint.set_journal_serial(journal_.position().serial);
  kept_graphs_.clear();
  for (const GraphHandle& graph : copy.graphs) kept_graphs_.insert(graph->id());
  return lease_;
}

void SessionLease::OnUrgentChange() {
  journal_.NoteBreak();
  schedule_.NoteUrgentChange();
}

void SessionLease::OnQueued(const storage::v1::JournalEntry& entry) {
  journal_.Append(entry.SerializeAsString());
  schedule_.NoteChange();
}

void SessionLease::OnGraphUsed(const std::string& id) {
  const MutexLock lock(mutex_);
  // Only a checkpoint keeps the graph for a replay, should it be deleted from the library.
  if (!kept_graphs_.contains(id)) OnUrgentChange();
}

}  // namespace posewire
