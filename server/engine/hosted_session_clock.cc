// The part of HostedSession that steps by the server's own clock.
#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/engine/hosted_session.h"
#include "server/engine/text_check.h"

namespace posewire {
namespace {

// A clock that is late makes its ticks up, unless it is later than this.
constexpr auto kLongestCatchUp = std::chrono::milliseconds(250);

}  // namespace

absl::StatusOr<v1::SessionInfo> HostedSession::SetClock(double tick_rate) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  // Queued commands were promised the next tick.
  if (tick_rate == 0 && !queue_.commands().empty()) {
    POSEWIRE_RETURN_IF_ERROR(ApplyQueued());
  }
  if (tick_rate != tick_rate_) {
    StartClock(tick_rate);
    NoteOutsideChange();
    stored_.Hurry();
  }
  return DescribeFully();
}

absl::StatusOr<v1::QueueCommandsResponse> HostedSession::Queue(
    const v1::QueueCommandsRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  v1::QueueCommandsResponse response;
  const std::string* earlier = continuity_.FindAnswer(request.request_id());
  if (earlier != nullptr && response.ParseFromString(*earlier)) {
    response.set_setbacks(continuity_.setbacks());
    return response;
  }
  if (tick_rate_ == 0) {
    return Failure(absl::StatusCode::kFailedPrecondition, "CLOCK_STOPPED", "session",
                   "a client steps session " + Quoted(name_) +
                       "; send commands with a step, or start the server's clock");
  }
  POSEWIRE_RETURN_IF_ERROR(CheckText(request.commands()));
  POSEWIRE_RETURN_IF_ERROR(queue_.Add(request.commands(), *session_, host_.library));
  stored_.NoteChange();
  response.set_tick(session_->tick() + 1);
  response.set_setbacks(continuity_.setbacks());
  continuity_.KeepAnswer(request.request_id(), response.SerializeAsString());
  return response;
}

absl::Status HostedSession::ClockIsRunning() const {
  return Failure(absl::StatusCode::kFailedPrecondition, "CLOCK_RUNNING", "session",
                 "the server's clock steps session " + Quoted(name_) +
                     "; queue commands for it, or stop the clock");
}

void HostedSession::StartClock(double tick_rate) {
  tick_rate_ = tick_rate;
  ++clock_run_;
  if (tick_rate > 0 && refusal_.ok()) SetAlarm(Clock::now() + PeriodOf(tick_rate));
}

void HostedSession::SetAlarm(Clock::time_point due) {
  host_.alarms.At(due, [&workers = host_.workers, name = name_, weak = weak_from_this(),
                        run = clock_run_, due] {
    workers.PostAlways(name, [weak, run, due] {
      if (const auto self = weak.lock()) self->Tick(run, due);
    });
  });
}

void HostedSession::Tick(uint64_t clock_run, Clock::time_point due) {
  const Lock lock(mutex_);
  if (clock_run != clock_run_) return;
  const std::chrono::nanoseconds late = Clock::now() - due;
  if (const absl::Status status = ApplyQueued(); !status.ok()) {
    if (host_.observer != nullptr) host_.observer->OnSessionFault(name_, "clock stopped", status);
    StartClock(0);
    stored_.Hurry();
    PublishSettings();
    return;
  }
  const Clock::duration period = PeriodOf(tick_rate_);
  const int64_t missed = late > kLongestCatchUp ? late / period : 0;
  SetAlarm(due + (missed + 1) * period);
  if (host_.observer == nullptr) return;
  host_.observer->OnClockTick(late.count(), session_->timings());
  if (missed > 0) host_.observer->OnTicksMissed(missed);
}

absl::Status HostedSession::ApplyQueued() {
  CommandQueue queue = std::exchange(queue_, {});
  v1::StepRequest request;
  request.set_dt(1 / tick_rate_);
  request.mutable_commands()->Swap(&queue.commands());

  // Each client's commands passed their checks, but together they may pass a limit. The others must
  // not lose theirs for that.
  std::vector<v1::FailedCommand> failed;
  v1::StepResponse reply;
  for (absl::Status status; !(status = Apply(request, &reply)).ok();) {
    host_.TellOfLimit(ToError(status).limit());
    if (request.commands().empty()) return status;
    DropRefused(ToError(status), *request.mutable_commands(), failed);
  }
  for (const v1::Error& error : reply.command_errors()) {
    failed.push_back(BlameCommand(request.commands(), error));
  }
  watches_.NoteStep(reply, failed);
  return absl::OkStatus();
}

}  // namespace posewire
