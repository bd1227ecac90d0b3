#include "server/recovery/handover.h"

#include <algorithm>
#include <list>
#include <vector>

#include "core/base/status.h"
#include "server/recovery/elsewhere.h"

namespace posewire {
namespace {

// A store that has come back from its disk may be behind the lease, which is no loss.
bool Supersedes(const Lease& stored, const Lease& own) {
  return stored.incarnation != own.incarnation || stored.epoch > own.epoch ||
         (stored.epoch == own.epoch && stored.owner != own.owner);
}

void BeginRelease(const Hosted& session) {
  // In this order, so that no checkpoint says that it is the latest state before it is.
  session->Suspend(SessionMoved(session->name(), "is being handed over"));
  SessionLease::Of(session).Apply(OwnershipEvent::kReleaseBegan);
}

}  // namespace

absl::Status Handover::Attach(const v1::StepRequest& request, v1::StepResponse* reply) const {
  const NameLock lock(owned_.table, request.session());
  POSEWIRE_RETURN_IF_ERROR(owned_.table.CheckNotDraining());
  const Hosted session = owned_.table.Find(request.session());
  POSEWIRE_RETURN_IF_ERROR(session ? AttachHere(session, request, reply)
                                   : AttachFromStore(request, reply));
  v1::Attachment& attachment = *reply->mutable_attachment();
  attachment.set_checkpointed(attachment.outcome() == v1::ATTACH_OUTCOME_ATTACHED);
  return absl::OkStatus();
}

absl::Status Handover::Release(const v1::ReleaseSessionRequest& request) const {
  const std::string& name = request.session();
  const NameLock lock(owned_.table, name);
  const Hosted session = owned_.table.Find(name);
  if (session == nullptr) {
    POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, loader_.LookUp(name));
    const std::string owner = owned_.detector.LiveOwnerOf(found);
    return owner.empty() ? absl::OkStatus() : Elsewhere(owner);
  }
  if (request.epoch() != 0 && request.epoch() <= session->DescribeBriefly().epoch()) {
    return absl::OkStatus();
  }

  BeginRelease(session);
  const auto written = writer_.Write({&session, 1}, CheckpointWriter::Purpose::kRelease);
  absl::Status status = FinishRelease(written.front(), SessionMoved(name, "has been handed over"));
  if (!status.ok()) {
    SessionLease::Of(session).Apply(OwnershipEvent::kReleaseFailed);
    session->Start();
  }
  return status;
}

void Handover::ReleaseAll(std::span<const Hosted> sessions) const {
  // A few at a time, so that each pauses only for its own trip to the store.
  constexpr size_t kSessionsPerTrip = 16;
  const absl::Status stopping = owned_.table.CheckNotDraining();
  while (!sessions.empty()) {
    const std::span<const Hosted> some =
        sessions.first(std::min(sessions.size(), kSessionsPerTrip));
    sessions = sessions.subspan(some.size());
    // Only this thread ever holds more than one.
    std::list<NameLock> locks;
    std::vector<Hosted> leaving;
    for (const Hosted& session : some) {
      locks.emplace_back(owned_.table, session->name());
      if (owned_.table.Find(session->name()) != session) continue;
      BeginRelease(session);
      leaving.push_back(session);
    }
    for (const auto& written : writer_.Write(leaving, CheckpointWriter::Purpose::kRelease)) {
      if (FinishRelease(written, stopping).ok()) continue;
      owned_.Drop(written.session, OwnershipEvent::kReleaseFailedAtShutdown, stopping);
    }
  }
}

absl::Status Handover::AttachHere(const Hosted& session, const v1::StepRequest& request,
                                  v1::StepResponse* reply) const {
  session->Touch();
  SessionLease& held = SessionLease::Of(session);
  const Lease own = held.lease();
  absl::StatusOr<StoredSession> found = loader_.LookUp(session->name());
  if (found.ok() && Supersedes(found->lease, own)) {
    owned_.DropIfLostLocked(session, own, absl::AbortedError(""));
    return AttachFromStore(request, reply);
  }
  const v1::SessionInfo info = session->DescribeBriefly();
  if (const auto fenced = FenceAttach(request, own.incarnation, info.epoch(), reply)) {
    return *fenced;
  }

  if (found.ok()) found = loader_.Claim(found->lease, request.epoch());
  if (absl::IsAborted(found.status())) {
    return DeclineAttach(v1::ATTACH_OUTCOME_STALE_EPOCH, request.epoch(), reply);
  }
  if (found.ok()) {
    held.set_lease(found->lease);
  } else {
    // A match goes on without the store. If this copy is stale, the writer's steps bring it up to
    // date; if they cannot, a newer one may turn up once the store is back.
    if (info.sequence() < request.attach().replays_after()) return found.status();
    held.schedule().NoteUrgentChange();
  }
  return session->Attach(request, reply);
}

absl::Status Handover::AttachFromStore(const v1::StepRequest& request,
                                       v1::StepResponse* reply) const {
  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, loader_.LookUp(request.session()));
  const Lease& lease = found.lease;
  if (const auto fenced = FenceAttach(request, lease.incarnation, lease.epoch, reply)) {
    return *fenced;
  }
  const std::string owner = owned_.detector.LiveOwnerOf(found);
  if (!owner.empty() && !request.attach().force()) {
    // A session with a clock is not moved only for its would-be writer to be refused.
    const absl::StatusOr<v1::SessionInfo> info = loader_.Describe(found);
    if (info.ok() && info->tick_rate() > 0) return Elsewhere(owner);
    return DeclineAttach(v1::ATTACH_OUTCOME_HELD_ELSEWHERE, lease.epoch, reply);
  }
  const absl::StatusOr<Hosted> session = loader_.Load(found, request.epoch());
  if (absl::IsAborted(session.status())) {
    return DeclineAttach(v1::ATTACH_OUTCOME_STALE_EPOCH, request.epoch(), reply);
  }
  POSEWIRE_RETURN_IF_ERROR(session.status());
  return (*session)->Attach(request, reply);
}

absl::Status Handover::FinishRelease(const CheckpointWriter::Written& written,
                                     const absl::Status& refusal) const {
  if (IsLeaseLost(written.outcome.status())) {
    owned_.DropIfLostLocked(written.session, written.lease, written.outcome.status());
    return absl::OkStatus();
  }
  POSEWIRE_RETURN_IF_ERROR(written.outcome.status());
  owned_.Drop(written.session, OwnershipEvent::kReleaseStored, refusal);
  owned_.observer.OnOwnershipChange(written.session->name(), OwnershipChange::kReleased);
  return absl::OkStatus();
}

}  // namespace posewire
