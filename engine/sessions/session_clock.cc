#include "engine/sessions/session_clock.h"

#include <vector>

#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/snapshot.h"
#include "engine/sessions/text_check.h"

namespace posewire {

absl::Status ClockIsRunning(const std::string& session) {
  return Failure(Reason::kClockRunning, "session",
                 "the server's clock steps session " + Quoted(session) +
                     "; queue commands for it, or stop the clock");
}

void SessionClock::SetRate(double rate) {
  Pause();
  rate_ = rate;
}

void SessionClock::Start(OnTick on_tick) {
  Pause();
  on_tick_ = std::move(on_tick);
  if (rate_ > 0) Schedule(Alarms::Clock::now() + PeriodOf(rate_));
}

void SessionClock::FinishTick(const Tick& tick, std::chrono::nanoseconds late,
                              const StepTimings& timings) {
  // A clock that is late makes its ticks up, unless it is later than this.
  constexpr auto kLongestCatchUp = std::chrono::milliseconds(250);
  const Alarms::Clock::duration period = PeriodOf(rate_);
  const int64_t missed = late > kLongestCatchUp ? late / period : 0;
  Schedule(tick.due + (missed + 1) * period);
  if (host_.observer == nullptr) return;
  host_.observer->OnClockTick(late.count(), timings);
  if (missed > 0) host_.observer->OnTicksMissed(missed);
}

absl::Status SessionClock::CheckStopped() const {
  return rate_ > 0 ? ClockIsRunning(session_) : absl::OkStatus();
}

absl::Status SessionClock::CheckRunning() const {
  if (rate_ != 0) return absl::OkStatus();
  return Failure(Reason::kClockStopped, "session",
                 "a client steps session " + Quoted(session_) +
                     "; send commands with a step, or start the server's clock");
}

absl::StatusOr<storage::v1::JournalEntry> SessionClock::Enqueue(
    const v1::QueueCommandsRequest& request, BoundedSession& session) {
  POSEWIRE_RETURN_IF_ERROR(CheckRunning());
  POSEWIRE_RETURN_IF_ERROR(CheckText(request.commands()));
  const int first = queue_.commands().size();
  const auto reserve = [&](v1::StepRequest& step, bool grows) {
    step.set_dt(1 / rate_);
    return session.ReserveFor(step, grows);
  };
  POSEWIRE_RETURN_IF_ERROR(queue_.Add(request.commands(), session.state(), host_.library, reserve));
  storage::v1::JournalEntry entry;
  entry.set_tick(session.state().tick() + 1);
  entry.mutable_commands()->Add(queue_.commands().begin() + first, queue_.commands().end());
  entry.set_request_id(request.request_id());
  return entry;
}

absl::Status SessionClock::ApplyQueued(Apply apply, WatchList& watches) {
  CommandQueue queue = std::exchange(queue_, {});
  v1::StepRequest& request = queue.step();
  request.set_dt(1 / rate_);

  // Room was reserved for the commands, but not those of a snapshot or of another server. One
  // client's refusal must not cost the others theirs.
  std::vector<v1::FailedCommand> failed;
  v1::StepResponse reply;
  for (absl::Status status; !(status = apply(request, &reply)).ok();) {
    host_.TellOfLimit(ToError(status).limit());
    if (request.commands().empty()) return status;
    DropRefused(ToError(status), *request.mutable_commands(), failed);
  }
  for (const v1::Error& error : reply.command_errors()) {
    failed.push_back(BlameCommand(request.commands(), error));
  }
  watches.NoteStep(reply, failed);
  return absl::OkStatus();
}

absl::Status SessionClock::Replay(const storage::v1::JournalEntry& entry, MessageSession& session,
                                  Apply apply, WatchList& watches) {
  POSEWIRE_RETURN_IF_ERROR(CheckRunning());
  while (session.tick() + 1 < entry.tick()) POSEWIRE_RETURN_IF_ERROR(ApplyQueued(apply, watches));
  return queue_.Add(entry.commands(), session, host_.library);
}

void SessionClock::Save(storage::v1::Snapshot* snapshot) const {
  snapshot->set_tick_rate(rate_);
  *snapshot->mutable_queued_commands() = queue_.commands();
}

storage::v1::Snapshot SessionClock::SnapshotWithQueue(const MessageSession& session) const {
  SourcePacker packer;
  storage::v1::Snapshot snapshot = TakeSnapshot(session_, session, packer);
  Save(&snapshot);
  for (const GraphHandle& graph : queue_.graphs()) packer.Pack(graph, snapshot.mutable_sources());
  return snapshot;
}

void SessionClock::Schedule(Alarms::Clock::time_point due) {
  host_.alarms.At(due, [&workers = host_.workers, session = session_, on_tick = on_tick_,
                        tick = Tick{run_, due}] {
    workers.PostAlways(session, std::bind_front(on_tick, tick));
  });
}

}  // namespace posewire
