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
    if (SessionLease::Of(session).lease().epoch != lease.epoch) return;
    if (session->Suspend(SessionMoved(name, "has left this server"), IfBusy::kGiveUp)) {
      DropIfLostLocked(session, lease, outcome);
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
  if (!IsLeaseLost(outcome) || SessionLease::Of(session).lease().epoch != lease.epoch) return;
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
