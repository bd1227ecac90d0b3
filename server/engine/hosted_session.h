// A session with what a server adds to it: a name, a clock, a recording, watchers and a writer.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/session/session.h"
#include "posewire/storage/v1/archive.pb.h"
#include "posewire/v1/hosting.pb.h"
#include "server/engine/checkpoint_state.h"
#include "server/engine/checkpoints.h"
#include "server/engine/command_queue.h"
#include "server/engine/continuity.h"
#include "server/engine/host.h"
#include "server/engine/recordings.h"
#include "server/engine/watch_list.h"
#include "server/library/graphs_met.h"

namespace posewire {

// Thread-safe: calls take effect one at a time, and none holds the others up while it waits for a
// disk. Once it is closed, each fails with the reason.
class HostedSession : public std::enable_shared_from_this<HostedSession> {
 public:
  using Clock = Alarms::Clock;

  // As of the last call that changed it.
  struct Summary {
    uint64_t sequence = 0;
    uint64_t tick = 0;
    uint64_t oldest_tick = 0;
    double seconds = 0;
    size_t characters = 0;
    size_t watchers = 0;
    size_t memory_bytes = 0;
    bool steps_in_doubt = false;
  };

  HostedSession(Host& host, Lease lease, SessionContents contents);

  const std::string& name() const { return name_; }
  uint64_t incarnation() const { return incarnation_; }

  // Before it is shared: takes up what the checkpoint that it was made from has besides.
  void Resume(const storage::v1::Checkpoint& checkpoint, bool latest, Recordings& recordings);
  // Sets its clock going, if it has one.
  void Start();

  // Takes the place of what it holds. Its watchers and its recording go on.
  absl::StatusOr<v1::SessionInfo> Replace(SessionContents contents, const std::string& request_id);

  // Stops the clock, and ends the watches with `status`, which later calls get too unless it is OK.
  // The recording is marked as finished only with `finish_recording`.
  void Close(const absl::Status& status, bool finish_recording = true);

  // `reply` is overwritten. `timings` may be null.
  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply, StepTimings* timings);
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request);
  absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request);
  absl::StatusOr<v1::SessionInfo> Describe();
  absl::StatusOr<storage::v1::Snapshot> Save();

  absl::StatusOr<v1::SessionInfo> SetClock(double tick_rate);
  absl::StatusOr<v1::QueueCommandsResponse> Queue(const v1::QueueCommandsRequest& request);
  absl::StatusOr<std::shared_ptr<Watcher>> Watch(const v1::WatchRequest& request);

  absl::StatusOr<v1::RecordingInfo> StartRecording(Recordings& recordings, const std::string& name,
                                                   const std::string& request_id);
  absl::StatusOr<v1::RecordingInfo> StopRecording(const std::string& request_id);

  // Raises the epoch to the request's, and makes the caller the writer.
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply);
  // Unless it has a clock, these put the session at rest: until Wake() or an attach, its
  // checkpoints say that they are its latest state.
  absl::Status Detach(uint64_t epoch);
  void Rest();
  void Wake(uint64_t epoch);
  // While it is sealed, it is at rest and calls fail with UNAVAILABLE.
  void Seal(bool sealed);

  absl::StatusOr<SessionCopy> Copy();
  // Has the next receipt tell of this checkpoint, unless the session has been replaced since.
  void NoteStored(const SessionCopy& copy);

  // The rest never wait for a step.
  v1::SessionInfo DescribeBriefly();
  Summary Measure();
  bool at_rest() const { return rest_epoch_ != 0; }
  CheckpointState& stored() { return stored_; }

  // Marks it as in use, and says how long it has not been. Only one thread may ask.
  void Touch() { touched_.store(true, std::memory_order_relaxed); }
  Clock::duration IdleTime(Clock::time_point now);

 private:
  using Lock = std::unique_lock<std::mutex>;

  absl::StatusOr<Lock> Hold();
  void Tick(uint64_t clock_run, Clock::time_point due);
  void ResumeRecording(const storage::v1::Checkpoint& checkpoint, Recordings& recordings);

  // These need `mutex_` held.
  void TakeContents(SessionContents contents);
  absl::Status Apply(const v1::StepRequest& request, v1::StepResponse* reply);
  absl::Status ApplyQueued();
  void TellOfLimits(const QueryResults& results) const;
  void NoteOutsideChange();
  void SetAtRest(bool at_rest);
  void NoteGraphs(const GraphsMet& graphs);
  void AddReceipt(v1::StepResponse* reply);
  absl::Status ClockIsRunning() const;
  void StartClock(double tick_rate);
  void SetAlarm(Clock::time_point due);
  void AfterRecordingWrite(const absl::Status& status);
  void NoteRecordingFailure(const std::string& message);
  void PublishSettings();
  void PublishProgress();
  v1::SessionInfo DescribeFully();

  Host& host_;
  const std::string name_;
  const uint64_t incarnation_;

  // Held, before `mutex_`, while a recording is begun or finished.
  std::mutex recording_mutex_;
  std::mutex mutex_;
  // Null after Close().
  std::unique_ptr<Session> session_;
  SessionMemory memory_;
  Reservation place_;
  // Why calls are refused, if they are.
  absl::Status refusal_;
  double tick_rate_ = 0;
  std::optional<uint32_t> earlier_behavior_version_;
  // Counts changes of the clock, so that an alarm set before one does nothing.
  uint64_t clock_run_ = 0;
  CommandQueue queue_;
  WatchList watches_;
  std::shared_ptr<LiveRecording> recording_;
  // What the last recording lacks, until someone has been told.
  std::string recording_failure_;
  Clock::time_point measure_after_;

  Continuity continuity_;
  // For the next receipt: the checkpoint that the writer has not heard of, and the last step's
  // names.
  std::optional<v1::Receipt> news_;
  std::vector<v1::NamedGraph> named_graphs_;
  uint64_t replacements_ = 0;
  // The ids of the graphs that the last copy had the store keep.
  std::set<std::string> kept_graphs_;
  // The lease's epoch as it was put at rest; 0 if it is not.
  std::atomic<uint64_t> rest_epoch_ = 0;
  CheckpointState stored_;

  std::atomic<bool> touched_ = true;
  Clock::time_point idle_since_;

  // Copies for callers that must not wait.
  std::mutex published_mutex_;
  v1::SessionInfo settings_;
  Summary summary_;
};

}  // namespace posewire
