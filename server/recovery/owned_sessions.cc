#include "server/recovery/owned_sessions.h"

#include "server/recovery/elsewhere.h"

namespace posewire {

std::chrono::milliseconds OwnedSessions::lifetime() const {
  if (options.session_expiry.count() == 0) return {};
  return options.session_expiry + options.lease;
}

void OwnedSessions::DropIfLost(const Hosted& session, const Lease& lease,
                               const absl::Status& outcome) {
  if (!IsLeaseLost(outcome)) return;
  const NameLock lock(table, session->name());
  DropIfLostLocked(session, lease, outcome);
}

void OwnedSessions::DropIfLostLocked(const Hosted& session, const Lease& lease,
                                     const absl::Status& outcome) {
  if (!IsLeaseLost(outcome) || SessionLease::Of(session).lease().epoch != lease.epoch) return;
  const std::string& name = session->name();
  if (absl::IsNotFound(outcome)) {
    if (Drop(session, OwnershipEvent::kMissingFromStore, absl::OkStatus())) {
      host.Tell(name, "session deleted");
    }
  } else if (Drop(session, OwnershipEvent::kClaimedElsewhere,
                  SessionMoved(name, "has been taken by another server"))) {
    observer.OnOwnershipChange(name, OwnershipChange::kFenced);
  }
}

absl::Status OwnedSessions::Delete(const Hosted& session) {
  absl::Status status = store.DeleteSession(session->name(), session->incarnation());
  if (!status.ok() && !absl::IsNotFound(status)) return status;
  Drop(session, OwnershipEvent::kDeleted, absl::OkStatus());
  return absl::OkStatus();
}

bool OwnedSessions::Drop(const Hosted& session, OwnershipEvent event, const absl::Status& status) {
  const std::optional<OwnershipState> state = SessionLease::Of(session).Apply(event);
  if (state) table.Remove(session, status, /*finish_recording=*/state != OwnershipState::kFenced);
  return state.has_value();
}

}  // namespace posewire
