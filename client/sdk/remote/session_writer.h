// The client's side of docs/recovery.md, for one session.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "client/sdk/remote/connection.h"
#include "client/sdk/remote/replay_log.h"
#include "client/sdk/remote/retry.h"
#include "client/sdk/remote/step_stream.h"
#include "common/mutex.h"

namespace posewire {

// Steps a session over a stream of its own, and after a break attaches again and replays what the
// server has lost. Thread-safe: calls take effect one at a time.
class SessionWriter {
 public:
  SessionWriter(Connection& connection, std::string session)
      : connection_(connection), session_(std::move(session)) {}

  // Starts a run from a session that this client has just made.
  void Begin(const v1::SessionInfo& made);

  class Turn;
  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply);

  // The step that the server must have reached, or it has lost some; 0 without a run. Never waits.
  uint64_t sequence() const { return sequence_; }
  // Brings the server up to it, or ends the run if someone else has changed the session.
  absl::Status CatchUp(Retry& retry);

  // Has the store take the steps that only this writer could replay. It does not wait for a server
  // that is away.
  absl::Status Finish();

  // Finishes, and says whether a new writer could now take its place with nothing lost.
  bool Retire();

 private:
  // Steps that nobody else has come between.
  struct Run {
    uint64_t incarnation = 0;
    uint64_t first_epoch = 0;
    ReplayLog log;
    // The session may have lost steps before the run began, and the caller has yet to accept that.
    bool in_doubt = false;
    // Of the server that it last attached to, which gave the log's hashes.
    std::optional<uint32_t> behavior_version;
    // The step that was sent as the one after the log's last, and whose reply never came.
    std::optional<grpc::Slice> unanswered;
    // The same, once it is known to have been applied, and is the log's last.
    std::optional<grpc::Slice> applied_unseen;

    // What to send a step as, whose caller gave it `sequence`.
    uint64_t NumberFor(const grpc::Slice& request, uint64_t sequence) const;
  };

  template <typename Attempt>
  absl::Status Persist(Retry& retry, Attempt attempt) POSEWIRE_REQUIRES(mutex_);
  absl::Status StepAlone(const grpc::Slice& request, uint64_t sequence, Retry& retry,
                         v1::StepResponse* reply) POSEWIRE_REQUIRES(mutex_);
  absl::Status Send(const grpc::Slice& request, uint64_t sequence, Run& run,
                    v1::StepResponse* reply) POSEWIRE_REQUIRES(mutex_);
  absl::Status Accept(const grpc::Slice& request, Run& run, v1::StepResponse* reply)
      POSEWIRE_REQUIRES(mutex_);
  absl::StatusOr<Run*> Attach(Retry& retry) POSEWIRE_REQUIRES(mutex_);
  absl::StatusOr<v1::StepResponse> Negotiate(StepStream& stream, const Retry& retry)
      POSEWIRE_REQUIRES(mutex_);
  absl::Status Resume(StepStream& stream, const v1::StepResponse& attached, Run& run, Retry& retry)
      POSEWIRE_REQUIRES(mutex_);
  absl::Status Diverged(uint64_t sequence) const;
  void EndRun() POSEWIRE_REQUIRES(mutex_);

  Connection& connection_;
  const std::string session_;
  std::atomic<uint64_t> sequence_ = 0;

  Mutex mutex_;
  // The highest that it has tried or heard of. While there is a stream, that stream's.
  uint64_t epoch_ ABSL_GUARDED_BY(mutex_) = 0;
  std::optional<Run> run_ ABSL_GUARDED_BY(mutex_);
  // Attached, with the session at the log's last step.
  std::unique_ptr<StepStream> stream_ ABSL_GUARDED_BY(mutex_);
};

// One step, which holds its writer until Accept() or Send() has ended it. Both must outlive it.
// The lock outlasts a function, which clang's analysis cannot follow.
class SessionWriter::Turn {
 public:
  Turn(SessionWriter& writer, const v1::StepRequest& request);

  // Adds the step to a serialised batch, unless the writer has yet to attach.
  bool JoinBatch(std::string& batch) ABSL_NO_THREAD_SAFETY_ANALYSIS;
  // The batch may or may not have made the step.
  void NoteBatchLost() ABSL_NO_THREAD_SAFETY_ANALYSIS;

  void StopWaiting() { retry_.StopWaiting(); }

  // Takes the reply that the batch brought.
  absl::Status Accept(v1::StepResponse* reply) ABSL_NO_THREAD_SAFETY_ANALYSIS;
  // Sends the step on the writer's own stream, and recovers if need be.
  absl::Status Send(v1::StepResponse* reply) ABSL_NO_THREAD_SAFETY_ANALYSIS;

  // After either, with no writer held, since the game's listener may call the client.
  void ReportRecovery() const;

 private:
  bool SetsWhatIsNotItsOwn() const { return request_.epoch() != 0 || request_.has_attach(); }

  SessionWriter& writer_;
  const v1::StepRequest& request_;
  const grpc::Slice bytes_;
  Retry retry_;
  std::unique_lock<Mutex> lock_;
  bool sent_ = false;
};

}  // namespace posewire
