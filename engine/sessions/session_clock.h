// The server's own clock for one session, and the commands that wait for its next tick.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "engine/sessions/bounded_session.h"
#include "engine/sessions/command_queue.h"
#include "engine/sessions/host.h"
#include "engine/watch/watch_list.h"
#include "posewire/storage/v1/checkpoint.pb.h"

namespace posewire {

// The refusal of a step, or of a writer, for a session on the server's clock.
absl::Status ClockIsRunning(const std::string& session);

// Not thread-safe.
class SessionClock {
 public:
  struct Tick {
    // Tells it from the ticks that were scheduled before the clock was last started or paused.
    uint64_t run = 0;
    Alarms::Clock::time_point due;
  };
  using OnTick = std::function<void(const Tick&)>;
  using Apply = absl::FunctionRef<absl::Status(const v1::StepRequest&, v1::StepResponse*)>;

  SessionClock(Host& host, std::string session) : host_(host), session_(std::move(session)) {}

  // Ticks a second. At 0, a client steps the session.
  double rate() const { return rate_; }
  // Pauses it too.
  void SetRate(double rate);
  void Pause() { ++run_; }
  // Unless the rate is 0, `on_tick` runs a period from now, as the session's turn on a worker.
  void Start(OnTick on_tick);

  // A tick of an earlier run must do nothing.
  bool IsCurrent(const Tick& tick) const { return tick.run == run_; }
  // Schedules the tick after this one, which began `late`, and tells the observer.
  void FinishTick(const Tick& tick, std::chrono::nanoseconds late, const StepTimings& timings);

  // These fail with CLOCK_RUNNING and CLOCK_STOPPED.
  absl::Status CheckStopped() const;
  absl::Status CheckRunning() const;

  CommandQueue& queue() { return queue_; }
  // Queues the request's commands if the next tick has room for them, and describes that.
  absl::StatusOr<storage::v1::JournalEntry> Enqueue(const v1::QueueCommandsRequest& request,
                                                    BoundedSession& session);
  // Steps by one period with the queued commands, dropping those that are refused.
  absl::Status ApplyQueued(Apply apply, WatchList& watches);

  // Does again what Enqueue() did, after the ticks that came before it.
  absl::Status Replay(const storage::v1::JournalEntry& entry, MessageSession& session, Apply apply,
                      WatchList& watches);

  void Save(storage::v1::Snapshot* snapshot) const;
  // A whole snapshot of the session, with the graphs that only queued commands name.
  storage::v1::Snapshot SnapshotWithQueue(const MessageSession& session) const;

 private:
  void Schedule(Alarms::Clock::time_point due);

  Host& host_;
  const std::string session_;
  double rate_ = 0;
  uint64_t run_ = 0;
  OnTick on_tick_;
  CommandQueue queue_;
};

}  // namespace posewire
