#include "server/recovery/session_loader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/naming.h"
#include "core/base/status.h"
#include "server/recovery/checkpoints.h"
#include "server/recovery/elsewhere.h"

namespace posewire {

absl::StatusOr<StoredSession> SessionLoader::LookUp(const std::string& name) const {
  POSEWIRE_RETURN_IF_ERROR(owned_.table.CheckNotDraining());
  if (!CheckName("session", name).ok()) return owned_.table.NotFound(name);
  absl::StatusOr<StoredSession> found = owned_.store.FindSession(name);
  if (absl::IsNotFound(found.status())) return owned_.table.NotFound(name);
  return found;
}

absl::StatusOr<v1::SessionInfo> SessionLoader::Describe(const StoredSession& stored) const {
  v1::SessionInfo info;
  if (const Hosted session = owned_.table.Find(stored.lease.session);
      session != nullptr && session->incarnation() == stored.lease.incarnation) {
    info = session->DescribeBriefly();
  } else {
    POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::CheckpointSummary summary, DecodeSummary(stored));
    info = summary.info();
    info.set_epoch(stored.lease.epoch);
  }
  if (owned_.store.IsShared()) info.set_owner(AddressOf(stored.lease.owner));
  return info;
}

absl::StatusOr<Hosted> SessionLoader::Fetch(const std::string& name, bool force) const {
  if (Hosted session = owned_.table.Find(name)) return session;
  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, LookUp(name));
  if (!owned_.detector.LiveOwnerOf(found).empty() && !force) return Elsewhere();
  absl::StatusOr<Hosted> session = Load(found, 0);
  if (!absl::IsAborted(session.status())) return session;
  // Another server was quicker.
  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession taken, LookUp(name));
  if (!owned_.detector.LiveOwnerOf(taken).empty()) return Elsewhere();
  return SessionMoved(name, "is changing hands");
}

absl::StatusOr<StoredSession> SessionLoader::Claim(const Lease& found, uint64_t epoch,
                                                   bool loads) const {
  return owned_.store.ClaimSession({.session = found.session,
                                    .owner = owned_.detector.owner(),
                                    .epoch = epoch,
                                    .if_incarnation = found.incarnation,
                                    .if_epoch = found.epoch,
                                    .lifetime = owned_.lifetime(),
                                    .loads = loads});
}

absl::Status SessionLoader::CheckNoWriteBackIsDue(const StoredSession& found) const {
  if (!found.since_rewind || *found.since_rewind >= owned_.options.lease) return absl::OkStatus();
  return SessionMoved(found.lease.session, "may be newer on another server than in the store");
}

absl::StatusOr<Hosted> SessionLoader::Load(const StoredSession& found, uint64_t epoch) const {
  POSEWIRE_RETURN_IF_ERROR(CheckNoWriteBackIsDue(found));
  const std::string& name = found.lease.session;
  const auto fail = [&](const absl::Status& cause) {
    owned_.observer.OnRecoveryFailure(name, cause);
    return cause;
  };
  absl::StatusOr<Admission> admission = AdmitStored(found, owned_.host.library, owned_.host.quota);
  if (!admission.ok()) return fail(admission.status());

  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession claimed, Claim(found.lease, epoch, /*loads=*/true));
  absl::StatusOr<storage::v1::Checkpoint> checkpoint = DecodeCheckpoint(claimed);
  const absl::StatusOr<std::vector<storage::v1::JournalEntry>> journal =
      checkpoint.ok() ? DecodeJournal(claimed, checkpoint->journal_serial()) : checkpoint.status();
  absl::StatusOr<SessionContents> contents =
      journal.ok() ? OpenCheckpoint(*checkpoint, *std::move(admission), owned_.host.library,
                                    owned_.host.quota)
                   : journal.status();
  if (!contents.ok()) {
    const SessionWrite give_back{
        .lease = claimed.lease, .lifetime = owned_.lifetime(), .release = true};
    owned_.store.WriteSessions({&give_back, 1}).IgnoreError();
    return fail(contents.status());
  }

  const bool latest = checkpoint->at_rest_in_epoch() == found.lease.epoch && !claimed.since_rewind;
  // Servers that loaded it and stored nothing may have counted setbacks of their own, and may still
  // be showing that count to callers.
  checkpoint->set_setbacks(checkpoint->setbacks() + claimed.loads);
  // Entries after a gap count too, so that the next checkpoint removes them.
  const uint64_t serial = std::max(checkpoint->journal_serial(),
                                   claimed.journal.empty() ? 0 : claimed.journal.rbegin()->first);
  auto held =
      std::make_unique<SessionLease>(claimed.lease, owned_.options, serial, owned_.leases_made++);
  // Without this, a session that is only read would be in doubt after the next crash.
  if (latest && epoch == 0 && contents->tick_rate == 0) held->Apply(OwnershipEvent::kWentIdle);
  auto session = std::make_shared<HostedSession>(
      owned_.host, SessionId{claimed.lease.session, claimed.lease.incarnation}, claimed.lease.epoch,
      *std::move(contents), std::move(held));
  session->Resume(*checkpoint, *journal, latest);
  owned_.table.Insert(session);
  owned_.observer.OnOwnershipChange(
      name, latest ? OwnershipChange::kTakenOver : OwnershipChange::kRecovered);
  return session;
}

}  // namespace posewire
