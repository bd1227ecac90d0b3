// A session behind a lock, with its clock, recorder, watchers and writer.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "engine/sessions/bounded_session.h"
#include "engine/sessions/change_listener.h"
#include "engine/sessions/idle_timer.h"
#include "engine/sessions/receipts.h"
#include "engine/sessions/reply_cache.h"
#include "engine/sessions/session_clock.h"
#include "engine/sessions/session_recorder.h"
#include "engine/sessions/session_summary.h"
#include "engine/sessions/writer_fence.h"

namespace posewire {

// Whether to wait for a session that is busy with a call.
enum class IfBusy : uint8_t { kWait, kGiveUp };

// Thread-safe: calls take effect one at a time, and none holds the others up while it waits for a
// disk. While it is suspended and once it is closed, each fails with the reason.
class HostedSession : public std::enable_shared_from_this<HostedSession> {
 public:
  using Clock = Alarms::Clock;

  // Make it with std::make_shared. Its clock waits for Start().
  HostedSession(Host& host, SessionId id, uint64_t epoch, SessionContents contents,
                std::unique_ptr<ChangeListener> listener);

  const std::string& name() const { return id_.name; }
  uint64_t incarnation() const { return id_.incarnation; }
  ChangeListener& listener() { return *listener_; }

  // The calls of the API. `reply` is overwritten, and `timings` may be null.
  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply, StepTimings* timings);
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request);
  absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request);
  absl::StatusOr<v1::SessionInfo> Describe();
  absl::StatusOr<storage::v1::Snapshot> Save();
  // Takes the place of what it holds. Its watchers and its recording go on.
  absl::StatusOr<v1::SessionInfo> Replace(SessionContents contents, const std::string& request_id);
  absl::StatusOr<v1::SessionInfo> SetClock(double tick_rate);
  absl::StatusOr<v1::QueueCommandsResponse> Queue(const v1::QueueCommandsRequest& request);
  absl::StatusOr<std::shared_ptr<Watcher>> Watch(const v1::WatchRequest& request);
  absl::Status ChangeWatch(const v1::ChangeWatchRequest& request);
  absl::StatusOr<v1::RecordingInfo> StartRecording(const std::string& name,
                                                   const std::string& request_id);
  absl::StatusOr<v1::RecordingInfo> StopRecording(const std::string& request_id);

  // Raises the epoch to the request's, and makes the caller the writer.
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply);
  absl::Status Detach(uint64_t epoch);
  // Detaches any writer.
  void RaiseEpoch(uint64_t epoch);

  // Takes calls and runs its clock, at first or after Suspend().
  void Start();
  // False if it gave up.
  bool Suspend(const absl::Status& refusal, IfBusy if_busy);
  // Stops the clock, and ends the watches with `status`, which later calls get too unless it is OK.
  // The recording is marked as finished only with `finish_recording`.
  void Close(const absl::Status& status, bool finish_recording = true);

  // Works while it is suspended too, and fails with CANCELLED if it gave up. `then` runs before the
  // session can change again.
  absl::StatusOr<SessionCopy> Copy(absl::FunctionRef<void(SessionCopy&)> then,
                                   IfBusy if_busy = IfBusy::kWait);
  // Before Start(): restores the parts that a checkpoint has besides the contents, and replays the
  // journal after it. `latest` says that the session is known not to have changed since.
  void Resume(const storage::v1::Checkpoint& checkpoint,
              std::span<const storage::v1::JournalEntry> journal, bool latest);

  // The rest never wait for a step.

  // The copy has been persisted, which the writer's next receipt tells.
  void NotePersisted(const SessionCopy& copy) { receipts_.NoteCheckpoint(copy); }
  v1::SessionInfo DescribeBriefly() const { return summary_.Describe(); }
  SessionSummary::Progress Measure();

  // Marks it as in use, and says how long it has not been. Only one thread may ask.
  void Touch() { idle_.Touch(); }
  Clock::duration IdleTime(Clock::time_point now);

 private:
  bool Lock(IfBusy if_busy) ABSL_EXCLUSIVE_TRYLOCK_FUNCTION(true, mutex_);
  void OnTick(const SessionClock::Tick& tick);
  void Compose(Watcher& watcher);

  MessageSession& state() POSEWIRE_REQUIRES(mutex_) { return session_->state(); }
  // Fails with `refusal_`, or if the persistence is yet to allow a change.
  absl::Status CheckMayChange() const POSEWIRE_REQUIRES(mutex_);
  void TakeContents(SessionContents contents) POSEWIRE_REQUIRES(mutex_);
  absl::Status Apply(const v1::StepRequest& request, v1::StepResponse* reply)
      POSEWIRE_REQUIRES(mutex_);
  absl::Status ApplyQueued() POSEWIRE_REQUIRES(mutex_);
  // A change that no attached writer made.
  void NoteOutsideChange() POSEWIRE_REQUIRES(mutex_);
  void StartClock() POSEWIRE_REQUIRES(mutex_);
  void Publish() POSEWIRE_REQUIRES(mutex_);
  void PublishProgress() POSEWIRE_REQUIRES(mutex_);
  v1::SessionInfo DescribeFully() POSEWIRE_REQUIRES(mutex_);

  Host& host_;
  const SessionId id_;
  const std::unique_ptr<ChangeListener> listener_;

  // Held while a recording is begun or finished.
  Mutex recording_mutex_ ABSL_ACQUIRED_BEFORE(mutex_);
  Mutex mutex_;
  // Why calls are refused, if they are.
  absl::Status refusal_ ABSL_GUARDED_BY(mutex_);
  // Empty after Close().
  std::optional<BoundedSession> session_ ABSL_GUARDED_BY(mutex_);
  Reservation place_ ABSL_GUARDED_BY(mutex_);
  SessionClock clock_ ABSL_GUARDED_BY(mutex_);
  SessionRecorder recorder_ ABSL_GUARDED_BY(mutex_);
  WatchList watches_ ABSL_GUARDED_BY(mutex_);
  WriterFence fence_ ABSL_GUARDED_BY(mutex_);
  ReplyCache replies_ ABSL_GUARDED_BY(mutex_);

  Receipts receipts_;
  SessionSummary summary_;
  IdleTimer idle_;
};

using Hosted = std::shared_ptr<HostedSession>;

}  // namespace posewire
