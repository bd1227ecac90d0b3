#include "server/recovery/handover.h"

#include <algorithm>
#include <list>
#include <vector>

#include "core/base/status.h"
#include "server/recovery/elsewhere.h"

namespace posewire {
namespace {

bool BeginRelease(const Hosted& session, IfBusy if_busy) {
  const absl::Status refusal = SessionMoved(session->name(), "is being handed over");
  if (!session->Suspend(refusal, if_busy)) return false;
  SessionLease::Of(session).Apply(OwnershipEvent::kReleaseBegan);
  return true;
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
    return owned_.detector.LiveOwnerOf(found).empty() ? absl::OkStatus() : Elsewhere();
  }
  if (request.epoch() != 0 && request.epoch() <= session->DescribeBriefly().epoch()) {
    return absl::OkStatus();
  }

  // So that a store that is away does not suspend the session.
  const absl::Status verified = reclaimer_.Verify(session);
  if (owned_.table.Find(name) != session) return absl::OkStatus();
  POSEWIRE_RETURN_IF_ERROR(verified);

  SessionLease& held = SessionLease::Of(session);
  const bool repeated = held.releasing();
  BeginRelease(session, IfBusy::kWait);
  const auto written =
      writer_.Write({&session, 1}, CheckpointWriter::Purpose::kRelease, IfBusy::kWait);
  absl::Status status = FinishRelease(written.front(), SessionMoved(name, "has been handed over"));
  // A release that may have landed would make later steps vanish untold, so the session then waits
  // for Reclaimer::Reactivate().
  if (status.ok() || absl::IsUnavailable(status) || repeated) return status;
  const bool at_rest = held.at_rest();
  held.Apply(OwnershipEvent::kReleaseFailed);
  if (at_rest) held.Apply(OwnershipEvent::kWentIdle);
  session->Start();
  return status;
}

size_t Handover::ReleaseAll() const {
  // A few at a time, so that each pauses only for its own trip to the store.
  constexpr size_t kSessionsPerTrip = 16;
  std::atomic<size_t> failures = 0;
  JobThreads threads;
  const auto release_present = [&] {
    const std::vector<Hosted> all = owned_.table.All();
    for (std::span<const Hosted> left = all; !left.empty();) {
      const size_t count = std::min(left.size(), kSessionsPerTrip);
      for (const Hosted& busy : ReleaseSome(left.first(count), IfBusy::kGiveUp, failures)) {
        threads.Run(busy->name(), [&, busy] { ReleaseSome({&busy, 1}, IfBusy::kWait, failures); });
      }
      left = left.subspan(count);
    }
  };
  release_present();
  owned_.table.AwaitLockedNames();
  release_present();
  threads.Join();
  return failures;
}

std::vector<Hosted> Handover::ReleaseSome(std::span<const Hosted> sessions, IfBusy if_busy,
                                          std::atomic<size_t>& failures) const {
  std::list<NameLock> locks;
  std::vector<Hosted> leaving;
  std::vector<Hosted> busy;
  for (const Hosted& session : sessions) {
    const bool locked = locks.emplace_back(owned_.table, session->name(), if_busy).held();
    if (locked && owned_.table.Find(session->name()) != session) continue;
    (locked && BeginRelease(session, if_busy) ? leaving : busy).push_back(session);
  }
  const absl::Status stopping = owned_.table.CheckNotDraining();
  for (const auto& written : writer_.Write(leaving, CheckpointWriter::Purpose::kRelease, if_busy)) {
    if (absl::IsCancelled(written.outcome.status())) {
      busy.push_back(written.session);
    } else if (!FinishRelease(written, stopping).ok()) {
      owned_.Drop(written.session, OwnershipEvent::kReleaseFailedAtShutdown, stopping);
      ++failures;
    }
  }
  return busy;
}

absl::Status Handover::AttachHere(const Hosted& session, const v1::StepRequest& request,
                                  v1::StepResponse* reply) const {
  session->Touch();
  SessionLease& held = SessionLease::Of(session);
  absl::Status stored =
      held.releasing() ? reclaimer_.Reactivate(session) : reclaimer_.Verify(session);
  if (owned_.table.Find(session->name()) != session) return AttachFromStore(request, reply);
  const v1::SessionInfo info = session->DescribeBriefly();
  const uint64_t epoch = std::max(info.epoch(), held.lease().epoch);
  if (const auto fenced = FenceAttach(request, session->incarnation(), epoch, reply)) {
    return *fenced;
  }

  if (stored.ok()) stored = reclaimer_.Reclaim(session, request.epoch());
  if (absl::IsAborted(stored)) {
    return DeclineAttach(v1::ATTACH_OUTCOME_STALE_EPOCH, request.epoch(), reply);
  }
  if (!stored.ok()) {
    // A match goes on without the store, unless its checkpoint passes for its latest state. If this
    // copy is stale, the writer's steps bring it up to date; if they cannot, a newer one may turn
    // up once the store is back.
    if (held.at_rest() || info.sequence() < request.attach().replays_after()) return stored;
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
  if (!owned_.detector.LiveOwnerOf(found).empty() && !request.attach().force()) {
    // A session with a clock is not moved only for its would-be writer to be refused.
    const absl::StatusOr<v1::SessionInfo> info = loader_.Describe(found);
    if (info.ok() && info->tick_rate() > 0) return ClockIsRunning(request.session());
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
    const Hosted& session = written.session;
    owned_.DropIfLostLocked(session, written.lease, written.outcome.status());
    if (owned_.table.Find(session->name()) != session) return absl::OkStatus();
    // It has a newer lease.
    return FinishRelease(
        writer_.Write({&session, 1}, CheckpointWriter::Purpose::kRelease, IfBusy::kWait).front(),
        refusal);
  }
  POSEWIRE_RETURN_IF_ERROR(written.outcome.status());
  owned_.Drop(written.session, OwnershipEvent::kReleaseStored, refusal);
  owned_.observer.OnOwnershipChange(written.session->name(), OwnershipChange::kReleased);
  return absl::OkStatus();
}

}  // namespace posewire
