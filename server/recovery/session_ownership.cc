#include "server/recovery/session_ownership.h"

#include <map>
#include <vector>

#include "core/base/status.h"
#include "engine/library/paging.h"
#include "server/recovery/elsewhere.h"

namespace posewire {

absl::StatusOr<Hosted> SessionOwnership::Find(const std::string& name) {
  owned_.detector.AwaitLeases();
  if (Hosted session = owned_.table.Find(name)) {
    session->Touch();
    return session;
  }
  const NameLock lock(owned_.table, name);
  return loader_.Fetch(name, /*force=*/false);
}

absl::StatusOr<Hosted> SessionOwnership::Seize(const std::string& name) {
  owned_.detector.AwaitLeases();
  const NameLock lock(owned_.table, name);
  return loader_.Fetch(name, /*force=*/true);
}

absl::StatusOr<v1::SessionInfo> SessionOwnership::Create(NewSession made) {
  const auto [name, incarnation] = made.id;
  const NameLock lock(owned_.table, name);
  POSEWIRE_RETURN_IF_ERROR(owned_.table.CheckNotDraining());
  if (const Hosted existing = owned_.table.Find(name)) {
    return existing->incarnation() == incarnation ? existing->Describe() : SessionExists(name);
  }
  const absl::StatusOr<StoredSession> found = loader_.LookUp(name);
  if (!found.ok() && !absl::IsNotFound(found.status())) return found.status();
  if (found.ok()) {
    if (found->lease.incarnation != incarnation) return SessionExists(name);
    if (!owned_.detector.LiveOwnerOf(*found).empty()) return loader_.Describe(*found);
    POSEWIRE_ASSIGN_OR_RETURN(const Hosted earlier, loader_.Load(*found, 0));
    return earlier->Describe();
  }

  const std::string recording = made.recording;
  auto held = std::make_unique<SessionLease>(Lease{.session = name,
                                                   .incarnation = incarnation,
                                                   .epoch = 1,
                                                   .owner = owned_.detector.owner()},
                                             owned_.options);
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session,
                            owned_.table.Build(std::move(made), std::move(held)));
  // The store comes before the file, so that a crash between them leaves nothing in a repeat's way.
  POSEWIRE_RETURN_IF_ERROR(writer_.WriteFirst(session, recording));
  absl::StatusOr<v1::SessionInfo> info = owned_.table.Open(session, recording);
  if (!info.ok()) owned_.store.DeleteSession(name, incarnation).IgnoreError();
  return info;
}

absl::Status SessionOwnership::Delete(const std::string& name) {
  owned_.detector.AwaitLeases();
  const NameLock lock(owned_.table, name);
  const Hosted session = owned_.table.Find(name);
  if (session == nullptr) {
    POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, loader_.LookUp(name));
    // Its owner has the watches and the recording to end.
    if (const std::string owner = owned_.detector.LiveOwnerOf(found); !owner.empty()) {
      return Elsewhere(owner);
    }
    POSEWIRE_RETURN_IF_ERROR(owned_.store.DeleteSession(name, found.lease.incarnation));
  } else {
    POSEWIRE_RETURN_IF_ERROR(owned_.Delete(session));
  }
  owned_.host.Tell(name, "session deleted");
  return absl::OkStatus();
}

absl::StatusOr<v1::ListSessionsResponse> SessionOwnership::List(
    const v1::ListSessionsRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string after, PageStart(request));
  // One more than a page shows whether there is another.
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<StoredSession> found,
                            owned_.store.ListSessions(after, PageSize(request) + 1));
  std::map<std::string, v1::SessionInfo> sessions;
  for (const StoredSession& stored : found) {
    v1::SessionInfo& info = sessions[stored.lease.session];
    // One that is damaged is listed by name, so that it can be found and deleted.
    info = loader_.Describe(stored).value_or(info);
    info.set_name(stored.lease.session);
  }
  v1::ListSessionsResponse page;
  POSEWIRE_RETURN_IF_ERROR(FillPage(
      sessions, request, &page,
      [&](const std::string&, const v1::SessionInfo& info) { *page.add_sessions() = info; }));
  return page;
}

absl::Status SessionOwnership::Attach(const v1::StepRequest& request, v1::StepResponse* reply) {
  return handover_.Attach(request, reply);
}

void SessionOwnership::Activate(const Hosted& session) {
  SessionLease& held = SessionLease::Of(session);
  if (!held.at_rest()) return;
  const NameLock lock(owned_.table, session->name());
  if (!held.at_rest() || owned_.table.Find(session->name()) != session ||
      !owned_.table.CheckNotDraining().ok()) {
    return;
  }
  // A store that is away does not fail the step.
  const absl::StatusOr<StoredSession> claimed = loader_.Claim(held.lease(), 0);
  if (claimed.ok()) held.set_lease(claimed->lease);
  // If the session has gone to another server, the checkpoint that this asks for finds out.
  session->RaiseEpoch(held.lease().epoch);
}

absl::StatusOr<v1::CheckpointSessionResponse> SessionOwnership::Checkpoint(const Hosted& session,
                                                                           uint64_t detach_epoch) {
  if (detach_epoch != 0) POSEWIRE_RETURN_IF_ERROR(session->Detach(detach_epoch));
  const NameLock lock(owned_.table, session->name());
  CheckpointWriter::Written written =
      std::move(writer_.Write({&session, 1}, CheckpointWriter::Purpose::kCheckpoint).front());
  owned_.DropIfLostLocked(session, written.lease, written.outcome.status());
  // A session that has just been dropped says why.
  if (IsLeaseLost(written.outcome.status())) POSEWIRE_RETURN_IF_ERROR(session->Describe().status());
  return std::move(written.outcome);
}

absl::Status SessionOwnership::Release(const v1::ReleaseSessionRequest& request) {
  return handover_.Release(request);
}

std::chrono::nanoseconds SessionOwnership::CheckpointAge(const Hosted& session) const {
  return SessionLease::Of(session).schedule().Age();
}

void SessionOwnership::Drain() {
  const std::vector<Hosted> all = owned_.table.StartDraining();
  maintenance_.StopCheckpoints();
  handover_.ReleaseAll(all);
  maintenance_.Stop();
}

}  // namespace posewire
