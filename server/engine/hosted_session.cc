#include "server/engine/hosted_session.h"

#include <utility>

#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "server/archive/snapshot.h"
#include "server/engine/text_check.h"

namespace posewire {

HostedSession::HostedSession(Host& host, Lease lease, SessionContents contents)
    : host_(host),
      name_(lease.session),
      incarnation_(lease.incarnation),
      continuity_(lease.session, lease.epoch) {
  stored_.set_lease(std::move(lease));
  place_ = std::move(contents.place);
  TakeContents(std::move(contents));
  PublishSettings();
  PublishProgress();
}

void HostedSession::Start() {
  const Lock lock(mutex_);
  StartClock(tick_rate_);
}

absl::StatusOr<v1::SessionInfo> HostedSession::Replace(SessionContents contents,
                                                       const std::string& request_id) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  if (continuity_.FindAnswer(request_id) != nullptr) return DescribeFully();
  continuity_.KeepAnswer(request_id, "");
  ++replacements_;
  TakeContents(std::move(contents));
  if (recording_) AfterRecordingWrite(recording_->writer.WriteState(name_, *session_));
  watches_.NoteRewind(0);
  NoteOutsideChange();
  stored_.Hurry();
  StartClock(tick_rate_);
  return DescribeFully();
}

void HostedSession::Close(const absl::Status& status, bool finish_recording) {
  Lock lock(mutex_);
  if (session_ == nullptr) return;
  refusal_ = status.ok() ? Failure(absl::StatusCode::kNotFound, "SESSION_NOT_FOUND", "session",
                                   "no session " + Quoted(name_))
                         : status;
  ++clock_run_;
  const std::shared_ptr<LiveRecording> recording = std::exchange(recording_, nullptr);
  const std::vector<std::shared_ptr<Watcher>> watchers = watches_.Dismiss(*session_, status);
  session_.reset();
  memory_ = {};
  place_ = {};
  queue_ = {};
  lock.unlock();
  if (recording && finish_recording) {
    const absl::Status finished = recording->writer.Finish();
    if (!finished.ok() && host_.observer != nullptr) {
      host_.observer->OnSessionFault(name_, "recording failed", finished);
    }
  }
  for (const auto& watcher : watchers) watcher->Flush();
}

absl::Status HostedSession::Step(const v1::StepRequest& request, v1::StepResponse* reply,
                                 StepTimings* timings) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  if (tick_rate_ > 0) return ClockIsRunning();
  const uint64_t sequence = session_->sequence();
  POSEWIRE_RETURN_IF_ERROR(continuity_.AdmitStep(request, sequence));
  if (recording_) POSEWIRE_RETURN_IF_ERROR(CheckText(request));
  POSEWIRE_RETURN_IF_ERROR(Apply(request, reply));
  if (timings != nullptr) *timings = session_->timings();
  if (session_->sequence() != sequence) watches_.NoteStep(*reply, {});
  if (request.epoch() != 0) AddReceipt(reply);
  return absl::OkStatus();
}

absl::StatusOr<v1::QueryResponse> HostedSession::Query(const v1::QueryRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  v1::QueryResponse response;
  POSEWIRE_RETURN_IF_ERROR(session_->Query(request.queries(), response.mutable_results()));
  response.set_tick(session_->tick());
  TellOfLimits(response.results());
  return response;
}

absl::StatusOr<v1::Inspection> HostedSession::Inspect(const v1::InspectRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  return session_->Inspect(request.character(), request.want_costs() ? NanosecondsNow : nullptr);
}

absl::StatusOr<v1::SessionInfo> HostedSession::Describe() {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  return DescribeFully();
}

absl::StatusOr<storage::v1::Snapshot> HostedSession::Save() {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  SourcePacker packer;
  storage::v1::Snapshot snapshot = TakeSnapshot(name_, *session_, packer);
  snapshot.set_tick_rate(tick_rate_);
  *snapshot.mutable_queued_commands() = queue_.commands();
  for (const GraphHandle& graph : queue_.graphs()) packer.Pack(graph, snapshot.mutable_sources());
  return snapshot;
}

absl::StatusOr<std::shared_ptr<Watcher>> HostedSession::Watch(const v1::WatchRequest& request) {
  if (request.rate() != 0) POSEWIRE_RETURN_IF_ERROR(CheckRange("rate", request.rate(), 0.01, 1000));
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  const Limits& limits = host_.quota.limits();
  if (watches_.Count() >= limits.watchers) {
    return limits.Refuse(&Limits::watchers, "", "the session has no room for another watcher");
  }
  auto watcher = std::make_shared<Watcher>(host_, name_, request.rate(),
                                           [weak = weak_from_this()](Watcher& due) {
                                             const auto self = weak.lock();
                                             if (self == nullptr) return;
                                             if (const Lock held(self->mutex_); self->session_) {
                                               self->watches_.Compose(due, *self->session_);
                                             }
                                           });
  POSEWIRE_RETURN_IF_ERROR(watches_.Add(request, watcher, *session_));
  PublishProgress();
  return watcher;
}

v1::SessionInfo HostedSession::DescribeBriefly() {
  const Lock lock(published_mutex_);
  v1::SessionInfo info = settings_;
  info.set_name(name_);
  info.set_sequence(summary_.sequence);
  info.set_tick(summary_.tick);
  info.set_oldest_tick(summary_.oldest_tick);
  info.set_seconds(summary_.seconds);
  info.set_character_count(summary_.characters);
  info.set_watcher_count(summary_.watchers);
  info.set_steps_in_doubt(summary_.steps_in_doubt);
  return info;
}

HostedSession::Summary HostedSession::Measure() {
  if (const Lock idle(mutex_, std::try_to_lock); idle && session_) {
    measure_after_ = {};
    PublishProgress();
  }
  const Lock lock(published_mutex_);
  return summary_;
}

absl::StatusOr<HostedSession::Lock> HostedSession::Hold() {
  Lock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  return lock;
}

void HostedSession::TakeContents(SessionContents contents) {
  session_ = std::move(contents.session);
  memory_ = std::move(contents.memory);
  queue_ = std::move(contents.queue);
  tick_rate_ = contents.tick_rate;
  earlier_behavior_version_ = contents.earlier_behavior_version;
  if (earlier_behavior_version_) host_.Tell(name_, "session is from an earlier behaviour version");
  session_->set_executor(&host_.workers.executor());
  if (host_.observer != nullptr) session_->set_clock(NanosecondsNow);
}

absl::Status HostedSession::Apply(const v1::StepRequest& request, v1::StepResponse* reply) {
  const uint64_t sequence = session_->sequence();
  const GraphsMet graphs(host_.library);
  POSEWIRE_RETURN_IF_ERROR(memory_.MakeRoom(*session_, request, graphs));
  if (absl::Status status = session_->Step(request, graphs, reply); !status.ok()) {
    memory_.Undo();
    return status;
  }
  if (reply->dropped_events() > 0) host_.TellOfLimit(SpecOf(&Limits::events).id.name);
  TellOfLimits(reply->results());
  continuity_.NoteAdmittedStep();
  if (session_->sequence() != sequence) {
    if (request.epoch() == 0) NoteOutsideChange();
    stored_.NoteChange();
    NoteGraphs(graphs);
    if (request.has_rollback_to()) watches_.NoteRewind(request.rollback_to());
    if (recording_) AfterRecordingWrite(recording_->writer.WriteStep(request, graphs, *session_));
  }
  PublishProgress();
  return absl::OkStatus();
}

void HostedSession::TellOfLimits(const QueryResults& results) const {
  for (const v1::QueryResult& result : results) {
    if (result.has_error()) host_.TellOfLimit(result.error().limit());
  }
}

void HostedSession::PublishSettings() {
  const Lock lock(published_mutex_);
  settings_.set_graph(session_->graph()->id());
  *settings_.mutable_options() = session_->options();
  settings_.set_tick_rate(tick_rate_);
  settings_.set_recording(recording_ ? recording_->name : "");
  settings_.set_incarnation(incarnation_);
  settings_.set_epoch(continuity_.epoch());
  settings_.set_setbacks(continuity_.setbacks());
  settings_.clear_earlier_behavior_version();
  if (earlier_behavior_version_) settings_.set_earlier_behavior_version(*earlier_behavior_version_);
}

void HostedSession::PublishProgress() {
  // Only holders of `mutex_` write the summary, so it may be read here without its own lock.
  Summary summary = {.sequence = session_->sequence(),
                     .tick = session_->tick(),
                     .oldest_tick = session_->oldest_tick(),
                     .seconds = session_->seconds(),
                     .characters = session_->character_count(),
                     .watchers = watches_.Count(),
                     .memory_bytes = summary_.memory_bytes,
                     .steps_in_doubt = continuity_.steps_in_doubt()};
  // Adding memory up takes a while, and a session that is always busy is never caught idle.
  if (const Clock::time_point now = Clock::now(); now >= measure_after_) {
    summary.memory_bytes = session_->MemoryBytes();
    measure_after_ = now + std::chrono::seconds(1);
  }
  const Lock lock(published_mutex_);
  summary_ = summary;
}

v1::SessionInfo HostedSession::DescribeFully() {
  PublishSettings();
  PublishProgress();
  v1::SessionInfo info = DescribeBriefly();
  info.set_hash(session_->Hash());
  for (const uint64_t character : session_->character_ids()) info.add_characters(character);
  return info;
}

}  // namespace posewire
