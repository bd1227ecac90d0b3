// The part of Custody that finds, makes and removes sessions.
#include "server/engine/custody.h"

#include <map>
#include <utility>

#include "core/base/hash.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "server/engine/elsewhere.h"
#include "server/library/naming.h"
#include "server/library/paging.h"

namespace posewire {
namespace {

absl::Status SessionExists(const std::string& name) {
  return Failure(absl::StatusCode::kAlreadyExists, "SESSION_EXISTS", "",
                 "there is already a session " + Quoted(name));
}

// An owner is an instance, a space and an address.
std::string AddressOf(const std::string& owner) {
  const size_t space = owner.find(' ');
  return space == std::string::npos ? "" : owner.substr(space + 1);
}

}  // namespace

uint64_t IncarnationFor(const std::string& request_id) {
  // 53 bits are safe in any language, and it must not be 0.
  constexpr int kUnusedBits = 11;
  return (HashText(request_id.empty() ? MakeUpName("") : request_id) >> kUnusedBits) | 1U;
}

Custody::Custody(Host& host, Recordings& recordings)
    : host_(host),
      recordings_(recordings),
      instance_(MakeUpName("engine")),
      writer_(host, table_),
      keeper_(host, table_, writer_) {}

void Custody::Advertise(const std::string& address) {
  const std::lock_guard lock(mutex_);
  address_ = address;
}

absl::StatusOr<Hosted> Custody::Find(const std::string& name) {
  keeper_.AwaitLeases();
  if (Hosted session = table_.Find(name)) {
    session->Touch();
    return session;
  }
  const NameLock lock(table_, name);
  return Fetch(name, /*force=*/false);
}

absl::StatusOr<Hosted> Custody::Seize(const std::string& name) {
  keeper_.AwaitLeases();
  const NameLock lock(table_, name);
  return Fetch(name, /*force=*/true);
}

absl::StatusOr<v1::SessionInfo> Custody::Create(const std::string& name, uint64_t incarnation,
                                                SessionContents contents,
                                                const std::string& recording) {
  const NameLock lock(table_, name);
  POSEWIRE_RETURN_IF_ERROR(CheckNotDraining());
  if (const Hosted existing = table_.Find(name)) {
    return existing->incarnation() == incarnation ? existing->Describe() : SessionExists(name);
  }
  const absl::StatusOr<StoredSession> found = LookUp(name);
  if (!found.ok() && !absl::IsNotFound(found.status())) return found.status();
  if (found.ok()) {
    if (found->lease.incarnation != incarnation) return SessionExists(name);
    if (!LiveOwnerOf(*found).empty()) return Describe(*found);
    POSEWIRE_ASSIGN_OR_RETURN(const Hosted earlier, Load(*found, 0));
    return earlier->Describe();
  }

  POSEWIRE_ASSIGN_OR_RETURN(contents.place, host_.quota.ReserveSession());
  // The store comes before the file, so that a crash between them leaves nothing in a repeat's way.
  if (!recording.empty()) POSEWIRE_RETURN_IF_ERROR(recordings_.CheckUnused(recording));
  const auto session = std::make_shared<HostedSession>(
      host_, Lease{.session = name, .incarnation = incarnation, .epoch = 1, .owner = owner()},
      std::move(contents));
  if (host_.store != nullptr) POSEWIRE_RETURN_IF_ERROR(writer_.WriteFirst(*session, recording));
  if (!recording.empty()) {
    if (const auto started = session->StartRecording(recordings_, recording, ""); !started.ok()) {
      if (host_.store != nullptr) host_.store->DeleteSession(name, incarnation).IgnoreError();
      return started.status();
    }
  }
  absl::StatusOr<v1::SessionInfo> info = session->Describe();
  table_.Insert(session);
  session->Start();
  host_.Tell(name, "session created");
  return info;
}

absl::Status Custody::Delete(const std::string& name) {
  keeper_.AwaitLeases();
  const NameLock lock(table_, name);
  const Hosted session = table_.Find(name);
  if (session == nullptr) {
    POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, LookUp(name));
    // Its owner has the watches and the recording to end.
    if (const std::string owner = LiveOwnerOf(found); !owner.empty()) return Elsewhere(owner);
    POSEWIRE_RETURN_IF_ERROR(host_.store->DeleteSession(name, found.lease.incarnation));
  } else {
    POSEWIRE_RETURN_IF_ERROR(writer_.DeleteLocked(session));
  }
  host_.Tell(name, "session deleted");
  return absl::OkStatus();
}

absl::StatusOr<v1::ListSessionsResponse> Custody::List(const v1::ListSessionsRequest& request) {
  if (host_.store == nullptr) return table_.List(request);
  POSEWIRE_ASSIGN_OR_RETURN(const std::string after, PageStart(request));
  // One more than a page shows whether there is another.
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<StoredSession> found,
                            host_.store->ListSessions(after, PageSize(request) + 1));
  std::map<std::string, v1::SessionInfo> sessions;
  for (const StoredSession& stored : found) {
    v1::SessionInfo& info = sessions[stored.lease.session];
    // One that is damaged is listed by name, so that it can be found and deleted.
    info = Describe(stored).value_or(info);
    info.set_name(stored.lease.session);
  }
  v1::ListSessionsResponse page;
  POSEWIRE_RETURN_IF_ERROR(FillPage(
      sessions, request, &page,
      [&](const std::string&, const v1::SessionInfo& info) { *page.add_sessions() = info; }));
  return page;
}

std::string Custody::owner() const {
  const std::lock_guard lock(mutex_);
  return instance_ + " " + address_;
}

std::string Custody::LiveOwnerOf(const StoredSession& stored) const {
  std::string address = AddressOf(stored.lease.owner);
  // Whoever had this server's address before it is gone.
  if (!host_.store->IsShared() || address == AddressOf(owner())) return "";
  const bool lapsed = stored.silence >= host_.recovery.lease && keeper_.TrustsSilence();
  return lapsed ? "" : address;
}

absl::StatusOr<v1::SessionInfo> Custody::Describe(const StoredSession& stored) const {
  v1::SessionInfo info;
  if (const Hosted session = table_.Find(stored.lease.session);
      session != nullptr && session->incarnation() == stored.lease.incarnation) {
    info = session->DescribeBriefly();
  } else {
    POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::CheckpointSummary summary, DecodeSummary(stored));
    info = summary.info();
    info.set_epoch(stored.lease.epoch);
  }
  if (host_.store->IsShared()) info.set_owner(AddressOf(stored.lease.owner));
  return info;
}

absl::Status Custody::CheckNotDraining() const {
  if (!draining_) return absl::OkStatus();
  return Failure(absl::StatusCode::kUnavailable, "SHUTTING_DOWN", "", "the server is stopping");
}

absl::StatusOr<StoredSession> Custody::LookUp(const std::string& name) {
  POSEWIRE_RETURN_IF_ERROR(CheckNotDraining());
  if (host_.store == nullptr || !CheckName("session", name).ok()) return table_.NotFound(name);
  absl::StatusOr<StoredSession> found = host_.store->FindSession(name);
  if (absl::IsNotFound(found.status())) return table_.NotFound(name);
  return found;
}

absl::StatusOr<Hosted> Custody::Fetch(const std::string& name, bool force) {
  if (Hosted session = table_.Find(name)) return session;
  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, LookUp(name));
  if (const std::string owner = LiveOwnerOf(found); !owner.empty() && !force) {
    return Elsewhere(owner);
  }
  absl::StatusOr<Hosted> session = Load(found, 0);
  if (!absl::IsAborted(session.status())) return session;
  // Another server was quicker.
  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession taken, LookUp(name));
  if (const std::string owner = LiveOwnerOf(taken); !owner.empty()) return Elsewhere(owner);
  return SessionMoved(name, "is changing hands");
}

}  // namespace posewire
