#include "server/recovery/reclaimer.h"

#include "core/base/status.h"
#include "server/recovery/elsewhere.h"
#include "server/store/session_rules.h"

namespace posewire {

absl::Status Reclaimer::Verify(const Hosted& session) const {
  SessionLease& held = SessionLease::Of(session);
  const absl::StatusOr<StoredSession> found = owned_.store.FindSession(session->name());
  if (!found.ok() && !absl::IsNotFound(found.status())) return found.status();
  if (found.ok() && !found->since_rewind) {
    OwnedSessions::AdoptOwnClaim(session, *found);
    if (!Supersedes(*found, held.lease())) return absl::OkStatus();
  }
  return writer_.WriteNow(session).status();
}

absl::Status Reclaimer::Reclaim(const Hosted& session, uint64_t epoch) const {
  SessionLease& held = SessionLease::Of(session);
  const absl::StatusOr<StoredSession> claimed = loader_.Claim(held.lease(), epoch);
  if (absl::IsNotFound(claimed.status())) return absl::AbortedError("");
  POSEWIRE_RETURN_IF_ERROR(claimed.status());
  held.set_lease(claimed->lease);
  if (claimed->since_rewind) held.OnUrgentChange();
  return absl::OkStatus();
}

absl::Status Reclaimer::Reactivate(const Hosted& session) const {
  POSEWIRE_RETURN_IF_ERROR(Verify(session));
  const absl::Status claimed = Reclaim(session, 0);
  if (absl::IsAborted(claimed)) return SessionMoved(session->name(), "is changing hands");
  POSEWIRE_RETURN_IF_ERROR(claimed);
  SessionLease& held = SessionLease::Of(session);
  const bool suspended = held.Apply(OwnershipEvent::kReleaseFailed).has_value();
  session->RaiseEpoch(held.lease().epoch);
  if (suspended) session->Start();
  return absl::OkStatus();
}

}  // namespace posewire
