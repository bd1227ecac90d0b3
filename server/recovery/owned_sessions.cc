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
  const std::string& name = session->name();
  if (const NameLock lock(table, name, IfBusy::kGiveUp); lock.held()) {
    if (!HasLost(session, lease, outcome)) return;
    if (session->Suspend(SessionMoved(name, "has left this server"), IfBusy::kGiveUp)) {
      DropLost(session, outcome);
      return;
    }
  }
  threads.Run("drop " + name, [=, this] {
    const NameLock lock(table, session->name());
    DropIfLostLocked(session, lease, outcome);
  });
}

void OwnedSessions::DropIfLostLocked(const Hosted& session, const Lease& lease,
                                     const absl::Status& outcome) {
  if (HasLost(session, lease, outcome)) DropLost(session, outcome);
}

bool OwnedSessions::AdoptOwnClaim(const Hosted& session, const StoredSession& stored) {
  SessionLease& held = SessionLease::Of(session);
  const Lease own = held.lease();
  const Lease& lease = stored.lease;
  if (lease.incarnation != own.incarnation || lease.owner != own.owner ||
      lease.epoch <= own.epoch) {
    return false;
  }
  held.set_lease(lease);
  held.OnUrgentChange();
  return true;
}

bool OwnedSessions::HasLost(const Hosted& session, const Lease& lease,
                            const absl::Status& outcome) {
  if (!IsLeaseLost(outcome) || SessionLease::Of(session).lease().epoch != lease.epoch) return false;
  // A later claim may also be for another copy of the session, which has replaced this one here.
  if (table.Find(session->name()) != session) return true;
  const absl::StatusOr<StoredSession> stored = store.FindSession(session->name());
  return !stored.ok() || !AdoptOwnClaim(session, *stored);
}

void OwnedSessions::DropLost(const Hosted& session, const absl::Status& outcome) {
  const std::string& name = session->name();
  if (absl::IsNotFound(outcome)) {
    if (Drop(session, OwnershipEvent::kDeletedElsewhere, absl::OkStatus())) {
      host.Tell(name, "session deleted");
    }
  } else if (Drop(session, OwnershipEvent::kClaimedElsewhere,
                  SessionMoved(name, "has been taken by another server"))) {
    observer.OnOwnershipChange(name, OwnershipChange::kFenced);
  }
}

absl::Status OwnedSessions::DeleteStored(const SessionId& id) {
  absl::Status status = store.DeleteSession(id.name, id.incarnation);
  if (!status.ok() && !absl::IsNotFound(status)) return status;
  deletions.Add(id);
  return absl::OkStatus();
}

absl::Status OwnedSessions::Delete(const Hosted& session) {
  POSEWIRE_RETURN_IF_ERROR(DeleteStored({session->name(), session->incarnation()}));
  Drop(session, OwnershipEvent::kDeleted, absl::OkStatus());
  return absl::OkStatus();
}

bool OwnedSessions::Drop(const Hosted& session, OwnershipEvent event, const absl::Status& status) {
  const std::optional<OwnershipState> state = SessionLease::Of(session).Apply(event);
  if (state) table.Remove(session, status, /*finish_recording=*/state != OwnershipState::kFenced);
  return state.has_value();
}

}  // namespace posewire
