// The part of Custody that moves sessions between servers.
#include <algorithm>
#include <list>
#include <span>
#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/engine/custody.h"
#include "server/engine/elsewhere.h"

namespace posewire {
namespace {

absl::Status NoStore() {
  return Failure(absl::StatusCode::kFailedPrecondition, "NO_STORE", "",
                 "this engine has no store to write a checkpoint to");
}

absl::Status TurnAway(v1::AttachOutcome outcome, uint64_t epoch, v1::StepResponse* reply) {
  reply->mutable_attachment()->set_outcome(outcome);
  reply->mutable_attachment()->set_epoch(epoch);
  return absl::OkStatus();
}

bool IsOtherIncarnation(const v1::StepRequest& request, uint64_t incarnation) {
  return request.attach().incarnation() != 0 && request.attach().incarnation() != incarnation;
}

// A store that has come back from its disk may be behind the lease, which is no loss.
bool Supersedes(const Lease& stored, const Lease& own) {
  return stored.incarnation != own.incarnation || stored.epoch > own.epoch ||
         (stored.epoch == own.epoch && stored.owner != own.owner);
}

}  // namespace

absl::Status Custody::Attach(const v1::StepRequest& request, v1::StepResponse* reply) {
  POSEWIRE_RETURN_IF_ERROR(CheckAttach(request));
  reply->Clear();
  const NameLock lock(table_, request.session());
  POSEWIRE_RETURN_IF_ERROR(CheckNotDraining());
  const Hosted session = table_.Find(request.session());
  return session ? AttachHere(session, request, reply) : AttachFromStore(request, reply);
}

absl::Status Custody::AttachHere(const Hosted& session, const v1::StepRequest& request,
                                 v1::StepResponse* reply) {
  session->Touch();
  const Lease own = session->stored().lease();
  absl::StatusOr<StoredSession> found = LookUp(session->name());
  if (found.ok() && Supersedes(found->lease, own)) {
    writer_.SettleLocked(session, own, absl::AbortedError(""));
    return AttachFromStore(request, reply);
  }
  if (IsOtherIncarnation(request, own.incarnation)) return SessionChanged(session->name());
  const v1::SessionInfo info = session->DescribeBriefly();
  if (request.epoch() <= info.epoch()) {
    return TurnAway(v1::ATTACH_OUTCOME_STALE_EPOCH, info.epoch(), reply);
  }

  if (found.ok()) found = Claim(found->lease, request.epoch());
  if (absl::IsAborted(found.status())) {
    return TurnAway(v1::ATTACH_OUTCOME_STALE_EPOCH, request.epoch(), reply);
  }
  if (found.ok()) {
    session->stored().set_lease(found->lease);
  } else if (host_.store != nullptr) {
    // A match goes on without the store. If this copy is stale, the writer's steps bring it up to
    // date; if they cannot, a newer one may turn up once the store is back.
    if (info.sequence() < request.attach().replays_after()) return found.status();
    session->stored().Hurry();
  }
  return session->Attach(request, reply);
}

absl::Status Custody::AttachFromStore(const v1::StepRequest& request, v1::StepResponse* reply) {
  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, LookUp(request.session()));
  if (IsOtherIncarnation(request, found.lease.incarnation)) {
    return SessionChanged(request.session());
  }
  if (request.epoch() <= found.lease.epoch) {
    return TurnAway(v1::ATTACH_OUTCOME_STALE_EPOCH, found.lease.epoch, reply);
  }
  if (const std::string owner = LiveOwnerOf(found); !owner.empty() && !request.attach().force()) {
    // A session with a clock is not moved only for its would-be writer to be refused.
    const absl::StatusOr<v1::SessionInfo> info = Describe(found);
    if (info.ok() && info->tick_rate() > 0) return Elsewhere(owner);
    return TurnAway(v1::ATTACH_OUTCOME_HELD_ELSEWHERE, found.lease.epoch, reply);
  }
  const absl::StatusOr<Hosted> session = Load(found, request.epoch());
  if (absl::IsAborted(session.status())) {
    return TurnAway(v1::ATTACH_OUTCOME_STALE_EPOCH, request.epoch(), reply);
  }
  POSEWIRE_RETURN_IF_ERROR(session.status());
  return (*session)->Attach(request, reply);
}

absl::StatusOr<StoredSession> Custody::Claim(const Lease& found, uint64_t epoch) {
  return host_.store->ClaimSession({.session = found.session,
                                    .owner = owner(),
                                    .epoch = epoch,
                                    .if_incarnation = found.incarnation,
                                    .if_epoch = found.epoch,
                                    .lifetime = writer_.lifetime()});
}

absl::StatusOr<Hosted> Custody::Load(const StoredSession& found, uint64_t epoch) {
  const std::string& name = found.lease.session;
  const auto fail = [&](const absl::Status& cause) {
    if (host_.recovery_observer != nullptr) host_.recovery_observer->OnRecoveryFailure(name, cause);
    return cause;
  };
  absl::StatusOr<Admission> admission = AdmitStored(found, host_.library, host_.quota);
  if (!admission.ok()) return fail(admission.status());

  POSEWIRE_ASSIGN_OR_RETURN(const StoredSession claimed, Claim(found.lease, epoch));
  const absl::StatusOr<storage::v1::Checkpoint> checkpoint = DecodeCheckpoint(claimed);
  absl::StatusOr<SessionContents> contents =
      checkpoint.ok()
          ? OpenCheckpoint(*checkpoint, *std::move(admission), host_.library, host_.quota)
          : checkpoint.status();
  if (!contents.ok()) {
    const SessionWrite give_back{
        .lease = claimed.lease, .lifetime = writer_.lifetime(), .release = true};
    host_.store->WriteSessions({&give_back, 1}).IgnoreError();
    return fail(contents.status());
  }

  const bool latest = checkpoint->at_rest_in_epoch() == found.lease.epoch;
  auto session = std::make_shared<HostedSession>(host_, claimed.lease, *std::move(contents));
  session->Resume(*checkpoint, latest, recordings_);
  // Without this, a session that is only read would be in doubt after the next crash.
  if (latest && epoch == 0) session->Rest();
  table_.Insert(session);
  session->Start();
  host_.Tell(name, latest ? CustodyChange::kTakenOver : CustodyChange::kRecovered);
  return session;
}

void Custody::Wake(const Hosted& session) {
  if (!session->at_rest()) return;
  const NameLock lock(table_, session->name());
  if (!session->at_rest() || table_.Find(session->name()) != session || draining_) return;
  const Lease own = session->stored().lease();
  const absl::StatusOr<StoredSession> claimed = Claim(own, 0);
  if (claimed.ok()) session->stored().set_lease(claimed->lease);
  // If the session has gone to another server, the checkpoint that this asks for finds out.
  session->Wake(session->stored().lease().epoch);
}

absl::StatusOr<v1::CheckpointSessionResponse> Custody::Checkpoint(const Hosted& session) {
  if (host_.store == nullptr) return NoStore();
  const NameLock lock(table_, session->name());
  CheckpointWriter::Written written =
      std::move(writer_.Write({&session, 1}, CheckpointWriter::Purpose::kCheckpoint).front());
  writer_.SettleLocked(session, written.lease, written.outcome.status());
  // A session that has just been dropped says why.
  if (IsLeaseLost(written.outcome.status())) POSEWIRE_RETURN_IF_ERROR(session->Describe().status());
  return std::move(written.outcome);
}

absl::Status Custody::Release(const v1::ReleaseSessionRequest& request) {
  if (host_.store == nullptr) return NoStore();
  const std::string& name = request.session();
  const NameLock lock(table_, name);
  const Hosted session = table_.Find(name);
  if (session == nullptr) {
    POSEWIRE_ASSIGN_OR_RETURN(const StoredSession found, LookUp(name));
    const std::string owner = LiveOwnerOf(found);
    return owner.empty() ? absl::OkStatus() : Elsewhere(owner);
  }
  if (request.epoch() != 0 && request.epoch() <= session->DescribeBriefly().epoch()) {
    return absl::OkStatus();
  }

  session->Seal(true);
  const CheckpointWriter::Written written =
      std::move(writer_.Write({&session, 1}, CheckpointWriter::Purpose::kRelease).front());
  if (IsLeaseLost(written.outcome.status())) {
    writer_.SettleLocked(session, written.lease, written.outcome.status());
    return absl::OkStatus();
  }
  if (!written.outcome.ok()) {
    session->Seal(false);
    return written.outcome.status();
  }
  table_.Remove(name);
  session->Close(SessionMoved(name, "has been handed over"));
  host_.Tell(name, CustodyChange::kReleased);
  return absl::OkStatus();
}

void Custody::Drain() {
  // A few at a time, so that each pauses only for its own trip to the store.
  constexpr size_t kSessionsPerTrip = 16;
  draining_ = true;
  keeper_.StopCheckpoints();
  const absl::Status stopping = CheckNotDraining();
  // A session that is being made or loaded is not yet in the table.
  table_.AwaitNameLocks();
  const std::vector<Hosted> all = table_.All();
  for (std::span<const Hosted> left = all; !left.empty();) {
    const std::span<const Hosted> some = left.first(std::min(left.size(), kSessionsPerTrip));
    left = left.subspan(some.size());
    // Only this thread ever holds more than one.
    std::list<NameLock> locks;
    std::vector<Hosted> leaving;
    for (const Hosted& session : some) {
      locks.emplace_back(table_, session->name());
      if (table_.Find(session->name()) != session) continue;
      session->Seal(true);
      leaving.push_back(session);
    }
    if (host_.store != nullptr) {
      for (const auto& written : writer_.Write(leaving, CheckpointWriter::Purpose::kRelease)) {
        writer_.SettleLocked(written.session, written.lease, written.outcome.status());
        if (written.outcome.ok()) host_.Tell(written.session->name(), CustodyChange::kReleased);
      }
    }
    for (const Hosted& session : leaving) {
      table_.Remove(session->name());
      session->Close(stopping);
    }
  }
  keeper_.Stop();
}

}  // namespace posewire
