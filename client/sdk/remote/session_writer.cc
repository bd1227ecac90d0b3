#include "client/sdk/remote/session_writer.h"

#include <algorithm>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "core/base/names.h"

namespace posewire {
namespace {

// For an owner to hand a session over, before it is taken from it.
constexpr auto kHandoverPatience = std::chrono::seconds(1);
// For an owner to put a session back into a store that has lost it.
constexpr auto kVanishedPatience = std::chrono::seconds(3);
// How often a call goes on after losing the session to another writer.
constexpr int kMostContests = 64;
// Requests that a replay sends ahead of their replies. They fit HTTP/2's smallest window, so a
// write cannot wait for a server that is itself waiting for its replies to be read.
constexpr size_t kReplayWindowBytes = 32 << 10;
constexpr uint64_t kReplayWindowSteps = 64;

bool SameBytes(const grpc::Slice& a, const grpc::Slice& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

}  // namespace

void SessionWriter::Begin(const v1::SessionInfo& made) {
  const MutexLock lock(mutex_);
  EndRun();
  epoch_ = made.epoch();
  if (made.tick_rate() > 0) return;
  run_.emplace(Run{.incarnation = made.incarnation(),
                   .first_epoch = made.epoch(),
                   .log = {made.sequence(), made.hash(), connection_.options().max_replay_bytes}});
  sequence_ = made.sequence();
}

// Makes attempts until one succeeds, or fails for good.
template <typename Attempt>
absl::Status SessionWriter::Persist(Retry& retry, Attempt attempt) {
  for (int contests = 0;;) {
    absl::Status status = attempt();
    if (status.ok()) return status;
    stream_.reset();
    if (HasReason(status, Reason::kNotAttached) && contests < kMostContests) {
      if (contests++ > 0) retry.BackOff();
      continue;
    }
    // A replica that is full, or yet to be upgraded, must not end a match that another can go on
    // with.
    const bool unfit = HasReason(status, Reason::kTooManySessions) ||
                       (retry.interrupted() && HasReason(status, Reason::kMemoryFull)) ||
                       HasReason(status, Reason::kFormatTooNew) ||
                       HasReason(status, Reason::kBehaviorTooNew);
    if (unfit && run_ && retry.Again(absl::UnavailableError(""))) continue;
    const bool vanished = HasReason(status, Reason::kSessionNotFound);
    if (vanished && run_ && retry.interrupted()) {
      if (retry.waited() < kVanishedPatience && retry.Again(absl::UnavailableError(""))) continue;
      status = Failure(Reason::kSessionLost, "session",
                       "session " + Quoted(session_) +
                           " did not outlast its server: it was deleted, expired or never stored");
    }
    if (vanished || absl::IsDataLoss(status)) EndRun();
    if (!retry.Again(status)) return status;
  }
}

absl::Status SessionWriter::Step(const v1::StepRequest& request, v1::StepResponse* reply) {
  Turn turn(*this, request);
  absl::Status status = turn.Send(reply);
  turn.ReportRecovery();
  return status;
}

absl::Status SessionWriter::StepAlone(const grpc::Slice& request, uint64_t sequence, Retry& retry,
                                      v1::StepResponse* reply) {
  return Persist(retry, [&]() POSEWIRE_REQUIRES(mutex_) -> absl::Status {
    absl::StatusOr<Run*> run = Attach(retry);
    if (HasReason(run.status(), Reason::kSessionChanged)) {
      // Without a number, there is no telling whether the step was applied before the change.
      const bool unknown = run_ && (run_->unanswered || run_->applied_unseen) &&
                           retry.interrupted() && sequence == 0;
      EndRun();
      if (!unknown) run = Attach(retry);
    }
    POSEWIRE_RETURN_IF_ERROR(run.status());
    return Send(request, sequence, **run, reply);
  });
}

absl::Status SessionWriter::CatchUp(Retry& retry) {
  const MutexLock lock(mutex_);
  stream_.reset();
  return Persist(retry, [&]() POSEWIRE_REQUIRES(mutex_) {
    absl::Status status = run_ ? Attach(retry).status() : absl::OkStatus();
    if (!HasReason(status, Reason::kSessionChanged)) return status;
    EndRun();
    return absl::OkStatus();
  });
}

absl::Status SessionWriter::Finish() {
  const MutexLock lock(mutex_);
  if (!run_) return absl::OkStatus();
  const bool has_steps = run_->log.last() > run_->log.base();
  const auto detach = [this]() POSEWIRE_REQUIRES(mutex_) {
    v1::CheckpointSessionRequest request;
    request.set_session(session_);
    request.set_detach_epoch(epoch_);
    return connection_
        .Call(&Connection::Stub::CheckpointSession, request, connection_.options().connect_timeout)
        .status();
  };
  absl::Status status = detach();
  if (!HasReason(status, Reason::kNotAttached) || !has_steps) return status;
  // The server may have been replaced since the last step.
  Retry once(connection_, session_, {});
  stream_.reset();
  POSEWIRE_RETURN_IF_ERROR(Attach(once).status());
  return detach();
}

bool SessionWriter::Retire() {
  // Only this writer would know a repeat of such a step for what it is.
  if (const MutexLock lock(mutex_); run_ && (run_->unanswered || run_->applied_unseen)) {
    return false;
  }
  const absl::Status status = Finish();
  return status.ok() || absl::IsNotFound(status) || absl::IsAborted(status) ||
         HasReason(status, Reason::kNoStore) || HasReason(status, Reason::kClockRunning) ||
         absl::IsDataLoss(status);
}

uint64_t SessionWriter::Run::NumberFor(const grpc::Slice& request, uint64_t sequence) const {
  // In doubt, a step goes without a number, for the server to refuse.
  if (sequence != 0 || in_doubt) return sequence;
  const bool repeat = applied_unseen && SameBytes(*applied_unseen, request);
  return repeat ? log.last() : log.last() + 1;
}

absl::Status SessionWriter::Send(const grpc::Slice& request, uint64_t sequence, Run& run,
                                 v1::StepResponse* reply) {
  sequence = run.NumberFor(request, sequence);
  const bool sent = stream_->Write(request, sequence, epoch_);
  absl::Status status = stream_->Read(reply);
  if (status.ok()) return Accept(request, run, reply);
  if (sent && sequence == run.log.last() + 1 && HasReason(status, Reason::kServerUnreachable)) {
    run.unanswered = request;
  }
  return status;
}

absl::Status SessionWriter::Accept(const grpc::Slice& request, Run& run, v1::StepResponse* reply) {
  run.in_doubt = false;
  run.unanswered.reset();
  run.applied_unseen.reset();
  if (reply->sequence() == run.log.last() + 1) run.log.Append(request);
  sequence_ = run.log.last();
  if (!run.log.NoteReply(*reply)) return Diverged(reply->sequence());
  reply->clear_receipt();
  return absl::OkStatus();
}

absl::StatusOr<SessionWriter::Run*> SessionWriter::Attach(Retry& retry) {
  if (stream_ && run_) return &*run_;
  auto stream = std::make_unique<StepStream>(connection_);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::StepResponse attached, Negotiate(*stream, retry));
  const uint32_t behavior_version = attached.attachment().behavior_version();
  if (run_) {
    // A run that has yet to attach has only its maker's hash, of a version that it was not told.
    if (run_->behavior_version != behavior_version) run_->log.ForgetHashes();
    run_->behavior_version = behavior_version;
    POSEWIRE_RETURN_IF_ERROR(Resume(*stream, attached, *run_, retry));
  } else {
    run_.emplace(
        Run{.incarnation = attached.attachment().incarnation(),
            .first_epoch = epoch_,
            .log = {attached.sequence(), attached.hash(), connection_.options().max_replay_bytes},
            .in_doubt = attached.attachment().steps_in_doubt(),
            .behavior_version = behavior_version});
  }
  if (!attached.attachment().checkpointed()) run_->log.StopKeeping();
  sequence_ = run_->log.last();
  stream_ = std::move(stream);
  return &*run_;
}

absl::StatusOr<v1::StepResponse> SessionWriter::Negotiate(StepStream& stream, const Retry& retry) {
  v1::StepRequest request;
  request.set_session(session_);
  v1::Attach& attach = *request.mutable_attach();
  if (run_) {
    attach.set_incarnation(run_->incarnation);
    attach.set_first_epoch(run_->first_epoch);
    attach.set_replays_after(run_->log.base());
  }
  for (int turn = 0; turn < kMostContests; ++turn) {
    v1::StepResponse reply;
    stream.Write(SerialiseStep(request), 0, ++epoch_);
    POSEWIRE_RETURN_IF_ERROR(stream.Read(&reply));
    connection_.set_expects_server(true);
    const v1::Attachment& attachment = reply.attachment();
    if (attachment.outcome() == v1::ATTACH_OUTCOME_ATTACHED) return reply;
    epoch_ = std::max(epoch_, attachment.epoch());
    if (attachment.outcome() != v1::ATTACH_OUTCOME_HELD_ELSEWHERE) continue;

    v1::ReleaseSessionRequest release;
    release.set_session(session_);
    release.set_epoch(epoch_ + 1);
    const absl::Status released =
        connection_.Call(&Connection::Stub::ReleaseSession, release, kHandoverPatience).status();
    if (released.ok()) continue;
    // Only a writer that can replay may take a session at its last checkpoint. It leaves an owner
    // that still answers a moment to hand over.
    const bool silent = HasReason(released, Reason::kOwnerUnreachable) ||
                        HasReason(released, Reason::kServerUnreachable);
    if (!run_ || (!silent && retry.waited() < 2 * kHandoverPatience)) {
      v1::Error error = ToError(released);
      if (absl::IsResourceExhausted(released)) error.set_code("UNAVAILABLE");
      return FromError(error);
    }
    attach.set_force(true);
  }
  return Failure(Reason::kSessionMoved, "",
                 "session " + Quoted(session_) + " keeps changing hands");
}

absl::Status SessionWriter::Resume(StepStream& stream, const v1::StepResponse& attached, Run& run,
                                   Retry& retry) {
  ReplayLog& log = run.log;
  if (run.unanswered && attached.sequence() == log.last() + 1) {
    log.Append(*run.unanswered);
    run.applied_unseen = run.unanswered;
  }
  run.unanswered.reset();
  if (attached.sequence() > log.last()) {
    return Failure(Reason::kSessionChanged, "",
                   "someone else has stepped session " + Quoted(session_));
  }
  if (!log.NoteHash(attached.sequence(), attached.hash())) return Diverged(attached.sequence());

  v1::StepResponse reply;
  for (uint64_t done = attached.sequence(), sent = done; done < log.last();) {
    for (size_t bytes = 0; sent < log.last() && sent - done < kReplayWindowSteps; ++sent) {
      bytes += log.request(sent + 1).size();
      if (bytes > kReplayWindowBytes && sent > done) break;
      stream.Write(log.request(sent + 1), sent + 1, epoch_);
    }
    for (; done < sent; ++done) {
      const absl::Status status = stream.Read(&reply);
      if (absl::IsInvalidArgument(status) || HasReason(status, Reason::kGraphNotFound)) {
        return Failure(Reason::kReplayDiverged, "",
                       absl::StrCat("step ", done + 1, " of session ", Quoted(session_),
                                    " was lost, and is now refused: ", status.message()));
      }
      POSEWIRE_RETURN_IF_ERROR(status);
      // What it says of checkpoints could drop steps that have yet to be sent again.
      reply.mutable_receipt()->clear_checkpoint_sequence();
      if (!log.NoteReply(reply)) return Diverged(done + 1);
      retry.NoteReplayedStep();
    }
  }
  return absl::OkStatus();
}

absl::Status SessionWriter::Diverged(uint64_t sequence) const {
  return Failure(Reason::kReplayDiverged, "",
                 absl::StrCat("after its recovery, session ", Quoted(session_),
                              " is not as it was at step ", sequence));
}

void SessionWriter::EndRun() {
  stream_.reset();
  run_.reset();
  sequence_ = 0;
}

SessionWriter::Turn::Turn(SessionWriter& writer, const v1::StepRequest& request)
    : writer_(writer),
      request_(request),
      bytes_(SerialiseStep(request)),
      retry_(writer.connection_, writer.session_),
      lock_(writer.mutex_) {}

bool SessionWriter::Turn::JoinBatch(std::string& batch) {
  const std::optional<Run>& run = writer_.run_;
  if (SetsWhatIsNotItsOwn() || !writer_.stream_ || !run) return false;
  AppendToBatch(bytes_, run->NumberFor(bytes_, request_.sequence()), writer_.epoch_, batch);
  return true;
}

void SessionWriter::Turn::NoteBatchLost() {
  std::optional<Run>& run = writer_.run_;
  if (run && run->NumberFor(bytes_, request_.sequence()) == run->log.last() + 1) {
    run->unanswered = bytes_;
  }
  retry_.NoteInterruption();
}

absl::Status SessionWriter::Turn::Accept(v1::StepResponse* reply) {
  const std::unique_lock<Mutex> lock = std::move(lock_);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): JoinBatch() has seen it.
  absl::Status status = writer_.Accept(bytes_, *writer_.run_, reply);
  if (!status.ok()) writer_.EndRun();
  return status;
}

absl::Status SessionWriter::Turn::Send(v1::StepResponse* reply) {
  const std::unique_lock<Mutex> lock = std::move(lock_);
  if (SetsWhatIsNotItsOwn()) {
    return InvalidField(request_.has_attach() ? "attach" : "epoch", "is set by the client itself");
  }
  absl::Status status = writer_.StepAlone(bytes_, request_.sequence(), retry_, reply);
  sent_ = status.ok();
  return status;
}

void SessionWriter::Turn::ReportRecovery() const {
  if (sent_) retry_.Succeed();
}

}  // namespace posewire
