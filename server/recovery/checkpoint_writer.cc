#include "server/recovery/checkpoint_writer.h"

#include <algorithm>
#include <utility>

#include "core/base/outcome.h"
#include "core/base/status.h"
#include "server/recovery/checkpoints.h"

namespace posewire {

struct CheckpointWriter::Pending {
  size_t index = 0;
  std::unique_lock<std::mutex> writing;
  // It keeps alive the graphs that the write may ask for.
  SessionCopy copy;
  SessionJournal::Position journal;
  std::unique_lock<EncodingSlots> slot;
  TimePoint start;
  std::chrono::nanoseconds encoding{};
  size_t bytes = 0;
};

absl::Status CheckpointWriter::WriteFirst(const Hosted& session,
                                          const std::string& recording) const {
  SessionLease& held = SessionLease::Of(session);
  SessionWrite write{.lifetime = owned_.lifetime()};
  const auto complete = [&](SessionCopy& copy) {
    write.lease = held.NoteCopied(copy, /*for_release=*/false);
  };
  POSEWIRE_ASSIGN_OR_RETURN(SessionCopy copy, session->Copy(complete));
  if (!recording.empty()) copy.checkpoint.mutable_recording()->set_name(recording);
  copy.info.set_recording(recording);
  POSEWIRE_ASSIGN_OR_RETURN(write.checkpoint, EncodeCheckpoint(copy));
  POSEWIRE_ASSIGN_OR_RETURN(Lease lease, owned_.store.CreateSession(write));
  held.set_lease(std::move(lease));
  held.schedule().NoteWritten(true, {});
  return absl::OkStatus();
}

std::vector<CheckpointWriter::Written> CheckpointWriter::Write(std::span<const Hosted> sessions,
                                                               Purpose purpose,
                                                               IfBusy if_busy) const {
  const bool release = purpose == Purpose::kRelease;
  std::vector<Written> results;
  std::vector<Pending> pending;
  std::vector<SessionWrite> writes;
  for (const Hosted& session : sessions) {
    SessionLease& held = SessionLease::Of(session);
    Pending next{.index = results.size(),
                 .writing = if_busy == IfBusy::kWait
                                ? std::unique_lock(held.writing())
                                : std::unique_lock(held.writing(), std::try_to_lock)};
    Written& written = results.emplace_back();
    written.session = session;
    const auto complete = [&](SessionCopy& taken) {
      next.journal = held.journal().position();
      written.lease = held.NoteCopied(taken, release);
    };
    absl::StatusOr<SessionCopy> copy =
        next.writing ? session->Copy(complete, if_busy) : absl::CancelledError("");
    if (!copy.ok()) {
      written.outcome = copy.status();
      continue;
    }
    next.copy = *std::move(copy);
    if (if_busy == IfBusy::kWait && session->Measure().memory_bytes > kLargeSessionBytes) {
      next.slot = std::unique_lock(owned_.large_checkpoints);
    }
    // Waiting for the session is no cost of the checkpoint's.
    next.start = owned_.options.now();
    absl::StatusOr<Checkpoint> encoded = EncodeCheckpoint(next.copy);
    next.copy.save = nullptr;
    next.copy.recording = nullptr;
    next.copy.recording_size = nullptr;
    next.encoding = owned_.options.now() - next.start;
    if (!encoded.ok()) {
      Conclude(next, encoded.status(), written);
      continue;
    }
    next.bytes = encoded->state.size();
    writes.push_back({.lease = written.lease,
                      .checkpoint = *std::move(encoded),
                      .lifetime = owned_.lifetime(),
                      .release = release});
    pending.push_back(std::move(next));
  }
  const std::vector<absl::Status> outcomes = Send(writes);
  for (size_t i = 0; i < pending.size(); ++i) {
    Conclude(pending[i], outcomes[i], results[pending[i].index]);
  }
  return results;
}

absl::StatusOr<v1::CheckpointSessionResponse> CheckpointWriter::WriteNow(
    const Hosted& session) const {
  Written written = std::move(Write({&session, 1}, Purpose::kCheckpoint, IfBusy::kWait).front());
  owned_.DropIfLostLocked(session, written.lease, written.outcome.status());
  if (!IsLeaseLost(written.outcome.status())) return std::move(written.outcome);
  // A session that has just been dropped says why. Any other has a newer lease.
  POSEWIRE_RETURN_IF_ERROR(session->Describe().status());
  return WriteNow(session);
}

absl::Status CheckpointWriter::Renew(std::span<const Hosted> sessions) const {
  std::vector<SessionWrite> writes;
  writes.reserve(sessions.size());
  for (const Hosted& session : sessions) {
    writes.push_back({.lease = SessionLease::Of(session).lease(), .lifetime = owned_.lifetime()});
  }
  const std::vector<absl::Status> outcomes = Send(writes);
  absl::Status trouble;
  for (size_t i = 0; i < sessions.size(); ++i) {
    if (outcomes[i].ok()) continue;
    if (IsLeaseLost(outcomes[i])) {
      owned_.DropIfLost(sessions[i], writes[i].lease, outcomes[i]);
    } else if (HasReason(outcomes[i], Reason::kCheckpointNeeded)) {
      SessionLease::Of(sessions[i]).OnUrgentChange();
    } else {
      trouble.Update(outcomes[i]);
    }
  }
  return trouble;
}

std::vector<absl::Status> CheckpointWriter::Send(std::span<const SessionWrite> writes) const {
  if (writes.empty()) return {};
  absl::StatusOr<std::vector<absl::Status>> outcomes = owned_.store.WriteSessions(writes);
  return outcomes.ok() ? *std::move(outcomes) : std::vector(writes.size(), outcomes.status());
}

void CheckpointWriter::Conclude(const Pending& pending, const absl::Status& outcome,
                                Written& written) const {
  // However large a session is, its checkpoints take at most a tenth of a core.
  constexpr int kPausePerEncoding = 9;
  constexpr auto kLongestRetry = std::chrono::milliseconds(2000);
  std::chrono::nanoseconds pause = pending.encoding * kPausePerEncoding;
  if (!outcome.ok()) pause += std::min(owned_.options.checkpoint_interval, kLongestRetry);
  SessionLease::Of(written.session).schedule().NoteWritten(outcome.ok(), pause);

  if (!outcome.ok()) {
    written.outcome = outcome;
    if (IsLeaseLost(outcome)) return;
    owned_.observer.OnCheckpointFailure(written.session->name(), outcome);
    return;
  }
  v1::CheckpointSessionResponse& response = written.outcome.emplace();
  response.set_sequence(pending.copy.info.sequence());
  response.set_tick(pending.copy.info.tick());
  response.set_hash(pending.copy.checkpoint.snapshot().hash());
  SessionLease::Of(written.session).journal().NoteStored(pending.journal);
  written.session->NotePersisted(pending.copy);
  owned_.observer.OnCheckpoint(pending.bytes, owned_.options.now() - pending.start);
}

}  // namespace posewire
