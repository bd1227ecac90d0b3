// A session with what a server adds to it: a name, a clock, a recording and watchers.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/session/session.h"
#include "posewire/storage/v1/archive.pb.h"
#include "posewire/v1/hosting.pb.h"
#include "server/engine/command_queue.h"
#include "server/engine/host.h"
#include "server/engine/recordings.h"
#include "server/engine/watch_list.h"

namespace posewire {

// Fails unless the rate is 0 or one that the clock can keep.
absl::Status CheckTickRate(double tick_rate);

// Thread-safe: calls take effect one at a time. Once closed, each fails with NOT_FOUND.
class HostedSession : public std::enable_shared_from_this<HostedSession> {
 public:
  // What a snapshot holds.
  struct Contents {
    std::unique_ptr<Session> session;
    double tick_rate = 0;
    CommandQueue queue;
  };

  // As of the last call that changed it.
  struct Summary {
    uint64_t sequence = 0;
    uint64_t tick = 0;
    uint64_t oldest_tick = 0;
    double seconds = 0;
    size_t characters = 0;
    size_t watchers = 0;
    size_t memory_bytes = 0;
  };

  HostedSession(Host& host, std::string name) : host_(host), name_(std::move(name)) {}

  // Makes the session live, or replaces what it holds. `recording` may be null.
  absl::StatusOr<v1::SessionInfo> Fill(Contents contents, std::shared_ptr<LiveRecording> recording);

  // Stops the clock, finishes the recording, and ends the watches with `status`.
  void Close(const absl::Status& status);

  // `reply` must be empty. `timings` may be null.
  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply, StepTimings* timings);
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request);
  absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request);
  absl::StatusOr<v1::SessionInfo> Describe();
  absl::StatusOr<storage::v1::Snapshot> Save();

  absl::StatusOr<v1::SessionInfo> SetClock(double tick_rate);
  absl::StatusOr<v1::QueueCommandsResponse> Queue(const Commands& commands);
  absl::StatusOr<std::shared_ptr<Watcher>> Watch(const v1::WatchRequest& request);

  absl::StatusOr<v1::RecordingInfo> StartRecording(Recordings& recordings, const std::string& name);
  absl::StatusOr<v1::RecordingInfo> StopRecording();

  // These two never wait for a step.
  v1::SessionInfo DescribeBriefly();
  Summary Measure();

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Clock = Alarms::Clock;

  absl::StatusOr<Lock> Hold();
  void Tick(uint64_t clock_run, Clock::time_point due);

  // These need `mutex_` held.
  absl::Status Apply(const v1::StepRequest& request, v1::StepResponse* reply);
  absl::Status ApplyQueued();
  void StartClock(double tick_rate);
  void SetAlarm(Clock::time_point due);
  void AfterRecordingWrite(const absl::Status& status);
  void PublishSettings();
  void PublishProgress();
  v1::SessionInfo DescribeFully();

  Host& host_;
  const std::string name_;

  std::mutex mutex_;
  // Null before Fill() and after Close().
  std::unique_ptr<Session> session_;
  bool closed_ = false;
  double tick_rate_ = 0;
  // Counts changes of the clock, so that an alarm set before one does nothing.
  uint64_t clock_run_ = 0;
  CommandQueue queue_;
  WatchList watches_;
  std::shared_ptr<LiveRecording> recording_;
  // Why the last recording ended early, until someone has been told.
  absl::Status recording_failure_;
  Clock::time_point measure_after_;

  // Copies for callers that must not wait.
  std::mutex published_mutex_;
  v1::SessionInfo settings_;
  Summary summary_;
};

}  // namespace posewire
