#include "server/store/session_rules.h"

#include "server/store/failures.h"

namespace posewire {

absl::Status JudgeWrite(const SessionWrite& write, const StoredSession* stored, bool removed,
                        bool creating) {
  const Lease& lease = write.lease;
  if (creating && stored != nullptr && stored->lease.incarnation != lease.incarnation) {
    return SessionAlreadyStored(lease.session);
  }
  if (removed && !creating) return SessionNotStored(lease.session);
  if (stored != nullptr && Supersedes(*stored, lease)) {
    return EpochIsStale(lease.session, stored->lease.epoch);
  }
  const bool current = stored != nullptr && !stored->since_rewind;
  return current || write.checkpoint ? absl::OkStatus() : CheckpointNeeded(lease.session);
}

absl::StatusOr<uint64_t> JudgeClaim(const SessionClaim& claim, const Lease& stored) {
  const uint64_t epoch = claim.epoch == 0 ? stored.epoch + 1 : claim.epoch;
  if (epoch > stored.epoch && (claim.if_epoch == 0 || claim.if_epoch == stored.epoch)) return epoch;
  return EpochIsStale(claim.session, stored.epoch);
}

bool Supersedes(const StoredSession& stored, const Lease& own) {
  const Lease& lease = stored.lease;
  // A record from before a rewind may predate the lease, or even the session.
  if (lease.incarnation != own.incarnation || lease.epoch < own.epoch) return !stored.since_rewind;
  return lease.epoch > own.epoch || lease.owner != own.owner;
}

}  // namespace posewire
