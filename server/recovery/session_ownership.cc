#include "server/recovery/session_ownership.h"

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "engine/library/paging.h"
#include "server/recovery/elsewhere.h"

namespace posewire {

SessionOwnership::SessionOwnership(Host& host, Store& store, RecoveryOptions options,
                                   RecoveryObserver& observer)
    : owned_(host, store, std::move(options), observer) {
  host.recordings.set_session_finder(std::bind_front(&SessionOwnership::SessionRecordedTo, this));
}

std::string SessionOwnership::OwnerOf(const std::string& name) {
  if (!owned_.store.IsShared()) return "";
  owned_.detector.AwaitLeases();
  if (owned_.table.Find(name) != nullptr) return "";
  const absl::StatusOr<StoredSession> found = loader_.LookUp(name);
  return found.ok() ? owned_.detector.LiveOwnerOf(*found) : "";
}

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
  if (auto answer = owned_.table.AnswerIfTaken(made.id)) return *std::move(answer);
  const absl::StatusOr<StoredSession> found = owned_.store.FindSession(name);
  if (!found.ok() && !absl::IsNotFound(found.status())) return found.status();
  if (found.ok()) {
    if (found->lease.incarnation != incarnation) return SessionExists(name);
    if (!owned_.detector.LiveOwnerOf(*found).empty()) return loader_.Describe(*found);
    POSEWIRE_ASSIGN_OR_RETURN(const Hosted earlier, loader_.Load(*found, 0));
    return earlier->Describe();
  }

  const std::string recording = made.recording;
  auto held =
      std::make_unique<SessionLease>(Lease{.session = name,
                                           .incarnation = incarnation,
                                           .epoch = 1,
                                           .owner = owned_.detector.owner()},
                                     owned_.options, /*journal_serial=*/0, owned_.leases_made++);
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
    if (!owned_.detector.LiveOwnerOf(found).empty()) return Elsewhere();
    POSEWIRE_RETURN_IF_ERROR(loader_.CheckNoWriteBackIsDue(found));
    // The claim tells an owner that was only paused. A full store may refuse it, and must still
    // delete.
    if (!found.lease.owner.empty() && absl::IsAborted(loader_.Claim(found.lease, 0).status())) {
      return SessionMoved(name, "is changing hands");
    }
    POSEWIRE_RETURN_IF_ERROR(owned_.DeleteStored({name, found.lease.incarnation}));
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

absl::Status SessionOwnership::Activate(const Hosted& session) {
  const SessionLease& held = SessionLease::Of(session);
  if (!held.at_rest()) return absl::OkStatus();
  const NameLock lock(owned_.table, session->name());
  // One that has been dropped refuses the change itself.
  if (!held.at_rest() || owned_.table.Find(session->name()) != session) return absl::OkStatus();
  POSEWIRE_RETURN_IF_ERROR(owned_.table.CheckNotDraining());
  return reclaimer_.Reactivate(session);
}

absl::Status SessionOwnership::Commit(const Hosted& session, Durability durability,
                                      absl::FunctionRef<absl::Status()> change) {
  const bool journalled = durability == Durability::kJournal;
  const auto write = [&] {
    return journalled ? journals_.Flush(session) : Checkpoint(session, 0).status();
  };
  // A change cannot be taken back, so the store first shows that it takes writes. Commands come too
  // often for that, unless the last ones failed.
  if (!journalled || SessionLease::Of(session).journal().failing()) {
    POSEWIRE_RETURN_IF_ERROR(write());
  }
  POSEWIRE_RETURN_IF_ERROR(change());
  return write();
}

absl::StatusOr<v1::CheckpointSessionResponse> SessionOwnership::Checkpoint(const Hosted& session,
                                                                           uint64_t detach_epoch) {
  const NameLock lock(owned_.table, session->name());
  if (detach_epoch != 0) POSEWIRE_RETURN_IF_ERROR(session->Detach(detach_epoch));
  return writer_.WriteNow(session);
}

absl::Status SessionOwnership::Release(const v1::ReleaseSessionRequest& request) {
  return handover_.Release(request);
}

std::chrono::nanoseconds SessionOwnership::CheckpointAge(const Hosted& session) const {
  return SessionLease::Of(session).schedule().Age();
}

size_t SessionOwnership::Drain() {
  owned_.table.StartDraining();
  maintenance_.StopCheckpoints();
  const size_t failures = handover_.ReleaseAll();
  maintenance_.Stop();
  return failures;
}

absl::StatusOr<std::string> SessionOwnership::SessionRecordedTo(const std::string& recording) {
  v1::ListSessionsRequest request;
  request.set_page_size(kLargestPageSize);
  do {
    POSEWIRE_ASSIGN_OR_RETURN(const v1::ListSessionsResponse page, List(request));
    for (const v1::SessionInfo& info : page.sessions()) {
      if (info.recording() == recording) return info.name();
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return std::string();
}

}  // namespace posewire
