#include "server/engine/checkpoint_writer.h"

#include <algorithm>
#include <utility>

#include "core/base/outcome.h"
#include "core/base/status.h"
#include "server/engine/elsewhere.h"

namespace posewire {

bool IsLeaseLost(const absl::Status& outcome) {
  return absl::IsAborted(outcome) || absl::IsNotFound(outcome);
}

struct CheckpointWriter::Pending {
  size_t index = 0;
  std::unique_lock<std::mutex> writing;
  // It keeps alive the graphs that the write may ask for.
  SessionCopy copy;
  Alarms::Clock::time_point start;
  Alarms::Clock::duration encoding{};
  size_t bytes = 0;
};

absl::Status CheckpointWriter::WriteFirst(HostedSession& session,
                                          const std::string& recording) const {
  POSEWIRE_ASSIGN_OR_RETURN(SessionCopy copy, session.Copy());
  if (!recording.empty()) copy.checkpoint.mutable_recording()->set_name(recording);
  SessionWrite write{.lease = copy.lease, .lifetime = lifetime()};
  POSEWIRE_ASSIGN_OR_RETURN(write.checkpoint, EncodeCheckpoint(copy));
  POSEWIRE_ASSIGN_OR_RETURN(Lease lease, host_.store->CreateSession(write));
  session.stored().set_lease(std::move(lease));
  session.stored().NoteWritten(true, {});
  return absl::OkStatus();
}

std::vector<CheckpointWriter::Written> CheckpointWriter::Write(std::span<const Hosted> sessions,
                                                               Purpose purpose) const {
  std::vector<Written> results;
  std::vector<Pending> pending;
  std::vector<SessionWrite> writes;
  for (const Hosted& session : sessions) {
    Pending next{.index = results.size(),
                 .writing = std::unique_lock(session->stored().writing()),
                 .start = Alarms::Clock::now()};
    Written& written = results.emplace_back();
    written.session = session;
    absl::StatusOr<SessionCopy> copy = session->Copy();
    if (!copy.ok()) {
      written.outcome = copy.status();
      continue;
    }
    next.copy = *std::move(copy);
    written.lease = next.copy.lease;
    absl::StatusOr<Checkpoint> encoded = EncodeCheckpoint(next.copy);
    next.copy.save = nullptr;
    next.copy.recording = nullptr;
    next.encoding = Alarms::Clock::now() - next.start;
    if (!encoded.ok()) {
      Conclude(next, encoded.status(), written);
      continue;
    }
    next.bytes = encoded->state.size();
    writes.push_back({.lease = written.lease,
                      .checkpoint = *std::move(encoded),
                      .lifetime = lifetime(),
                      .release = purpose == Purpose::kRelease});
    pending.push_back(std::move(next));
  }
  const std::vector<absl::Status> outcomes = Send(writes);
  for (size_t i = 0; i < pending.size(); ++i) {
    Conclude(pending[i], outcomes[i], results[pending[i].index]);
  }
  return results;
}

absl::Status CheckpointWriter::Renew(std::span<const Hosted> sessions) {
  std::vector<SessionWrite> writes;
  writes.reserve(sessions.size());
  for (const Hosted& session : sessions) {
    writes.push_back({.lease = session->stored().lease(), .lifetime = lifetime()});
  }
  const std::vector<absl::Status> outcomes = Send(writes);
  absl::Status trouble;
  for (size_t i = 0; i < sessions.size(); ++i) {
    if (outcomes[i].ok()) continue;
    if (IsLeaseLost(outcomes[i])) {
      Settle(sessions[i], writes[i].lease, outcomes[i]);
    } else if (HasReason(outcomes[i], "CHECKPOINT_NEEDED")) {
      sessions[i]->stored().Hurry();
    } else {
      trouble.Update(outcomes[i]);
    }
  }
  return trouble;
}

void CheckpointWriter::Settle(const Hosted& session, const Lease& lease,
                              const absl::Status& outcome) {
  if (!IsLeaseLost(outcome)) return;
  const SessionTable::NameLock lock(table_, session->name());
  SettleLocked(session, lease, outcome);
}

void CheckpointWriter::SettleLocked(const Hosted& session, const Lease& lease,
                                    const absl::Status& outcome) {
  const std::string& name = session->name();
  if (!IsLeaseLost(outcome) || table_.Find(name) != session ||
      session->stored().lease().epoch != lease.epoch) {
    return;
  }
  table_.Remove(name);
  if (absl::IsNotFound(outcome)) {
    session->Close(absl::OkStatus());
    host_.Tell(name, "session deleted");
    return;
  }
  // The new owner may be writing the same file by now.
  session->Close(SessionMoved(name, "has been taken by another server"),
                 /*finish_recording=*/false);
  host_.Tell(name, CustodyChange::kFenced);
}

absl::Status CheckpointWriter::DeleteLocked(const Hosted& session) {
  if (host_.store != nullptr) {
    absl::Status status = host_.store->DeleteSession(session->name(), session->incarnation());
    if (!status.ok() && !absl::IsNotFound(status)) return status;
  }
  table_.Remove(session->name());
  session->Close(absl::OkStatus());
  return absl::OkStatus();
}

std::chrono::milliseconds CheckpointWriter::lifetime() const {
  const RecoveryOptions& options = host_.recovery;
  if (options.session_expiry.count() == 0) return {};
  return options.session_expiry + options.lease;
}

std::vector<absl::Status> CheckpointWriter::Send(std::span<const SessionWrite> writes) const {
  if (writes.empty()) return {};
  absl::StatusOr<std::vector<absl::Status>> outcomes = host_.store->WriteSessions(writes);
  return outcomes.ok() ? *std::move(outcomes) : std::vector(writes.size(), outcomes.status());
}

void CheckpointWriter::Conclude(const Pending& pending, const absl::Status& outcome,
                                Written& written) const {
  // However large a session is, its checkpoints take at most a tenth of a core.
  constexpr int kRestPerEncoding = 9;
  constexpr auto kLongestRetry = std::chrono::milliseconds(2000);
  Alarms::Clock::duration rest = pending.encoding * kRestPerEncoding;
  if (!outcome.ok()) rest += std::min(host_.recovery.checkpoint_interval, kLongestRetry);
  written.session->stored().NoteWritten(outcome.ok(), rest);

  RecoveryObserver* observer = host_.recovery_observer;
  if (!outcome.ok()) {
    written.outcome = outcome;
    if (observer != nullptr && !IsLeaseLost(outcome)) {
      observer->OnCheckpointFailure(written.session->name(), outcome);
    }
    return;
  }
  v1::CheckpointSessionResponse& response = written.outcome.emplace();
  response.set_sequence(pending.copy.info.sequence());
  response.set_tick(pending.copy.info.tick());
  response.set_hash(pending.copy.checkpoint.snapshot().hash());
  written.session->NoteStored(pending.copy);
  if (observer != nullptr) {
    observer->OnCheckpoint(pending.bytes, Alarms::Clock::now() - pending.start);
  }
}

}  // namespace posewire
