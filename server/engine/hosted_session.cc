#include "server/engine/hosted_session.h"

#include <utility>

#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "server/archive/snapshot.h"

namespace posewire {

absl::StatusOr<v1::SessionInfo> HostedSession::Fill(Contents contents,
                                                    std::shared_ptr<LiveRecording> recording) {
  const Lock lock(mutex_);
  if (closed_) {
    return Failure(absl::StatusCode::kAborted, "SESSION_DELETED", "session",
                   "session " + Quoted(name_) + " was deleted meanwhile");
  }
  session_ = std::move(contents.session);
  queue_ = std::move(contents.queue);
  if (host_.observer != nullptr) session_->set_clock(NanosecondsNow);
  if (recording_) AfterRecordingWrite(recording_->writer.WriteState(name_, *session_));
  if (recording) recording_ = std::move(recording);
  watches_.NoteRewind(0);
  StartClock(contents.tick_rate);
  return DescribeFully();
}

void HostedSession::Close(const absl::Status& status) {
  Lock lock(mutex_);
  closed_ = true;
  if (session_ == nullptr) return;
  ++clock_run_;
  if (recording_) AfterRecordingWrite(recording_->writer.Finish());
  recording_.reset();
  const std::vector<std::shared_ptr<Watcher>> watchers = watches_.Dismiss(*session_, status);
  session_.reset();
  queue_ = {};
  lock.unlock();
  for (const auto& watcher : watchers) watcher->Flush();
}

absl::Status HostedSession::Step(const v1::StepRequest& request, v1::StepResponse* reply,
                                 StepTimings* timings) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  if (tick_rate_ > 0) {
    return Failure(absl::StatusCode::kFailedPrecondition, "CLOCK_RUNNING", "session",
                   "the server's clock steps session " + Quoted(name_) +
                       "; queue commands for it, or stop the clock");
  }
  const uint64_t sequence = session_->sequence();
  POSEWIRE_RETURN_IF_ERROR(Apply(request, reply));
  if (timings != nullptr) *timings = session_->timings();
  if (session_->sequence() != sequence) watches_.NoteStep(*reply, {});
  return absl::OkStatus();
}

absl::StatusOr<v1::QueryResponse> HostedSession::Query(const v1::QueryRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  v1::QueryResponse response;
  POSEWIRE_RETURN_IF_ERROR(session_->Query(request.queries(), response.mutable_results()));
  response.set_tick(session_->tick());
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
  auto watcher = std::make_shared<Watcher>(host_, name_, request.rate(),
                                           [weak = weak_from_this()](Watcher& due) {
                                             const auto self = weak.lock();
                                             if (self == nullptr) return;
                                             if (const auto held = self->Hold(); held.ok()) {
                                               self->watches_.Compose(due, *self->session_);
                                             }
                                           });
  POSEWIRE_RETURN_IF_ERROR(watches_.Add(request, watcher, *session_));
  PublishProgress();
  return watcher;
}

absl::StatusOr<v1::RecordingInfo> HostedSession::StartRecording(Recordings& recordings,
                                                                const std::string& name) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  if (recording_) {
    return Failure(absl::StatusCode::kFailedPrecondition, "RECORDING_IN_PROGRESS", "session",
                   Quoted(name_) + " is already being recorded to " + Quoted(recording_->name));
  }
  POSEWIRE_ASSIGN_OR_RETURN(recording_, recordings.Start(name, name_, *session_));
  recording_failure_ = absl::OkStatus();
  PublishSettings();
  v1::RecordingInfo info;
  info.set_name(recording_->name);
  info.set_size(recording_->size);
  info.set_session(name_);
  return info;
}

absl::StatusOr<v1::RecordingInfo> HostedSession::StopRecording() {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  if (recording_) AfterRecordingWrite(recording_->writer.Finish());
  POSEWIRE_RETURN_IF_ERROR(std::exchange(recording_failure_, absl::OkStatus()));
  if (!recording_) {
    return Failure(absl::StatusCode::kFailedPrecondition, "NOT_RECORDING", "session",
                   Quoted(name_) + " is not being recorded");
  }
  v1::RecordingInfo info;
  info.set_name(recording_->name);
  info.set_size(recording_->size);
  recording_.reset();
  PublishSettings();
  return info;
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
  if (session_) return lock;
  return Failure(absl::StatusCode::kNotFound, "SESSION_NOT_FOUND", "session",
                 "no session " + Quoted(name_));
}

absl::Status HostedSession::Apply(const v1::StepRequest& request, v1::StepResponse* reply) {
  const uint64_t sequence = session_->sequence();
  const GraphsMet graphs(host_.library);
  POSEWIRE_RETURN_IF_ERROR(session_->Step(request, graphs, reply));
  const bool repeat = session_->sequence() == sequence;
  if (repeat) return absl::OkStatus();
  if (request.has_rollback_to()) watches_.NoteRewind(request.rollback_to());
  if (recording_) AfterRecordingWrite(recording_->writer.WriteStep(request, graphs, *session_));
  PublishProgress();
  return absl::OkStatus();
}

// A match must not stop for a full disk, so only the recording does.
void HostedSession::AfterRecordingWrite(const absl::Status& status) {
  recording_->size = recording_->writer.size();
  if (status.ok()) return;
  recording_failure_ =
      Failure(absl::StatusCode::kDataLoss, "RECORDING_FAILED", "",
              "recording " + Quoted(recording_->name) + " ended early, at tick " +
                  std::to_string(session_->tick()) + ": " + std::string(status.message()));
  recording_.reset();
  PublishSettings();
  if (host_.observer != nullptr) {
    host_.observer->OnSessionFault(name_, "recording failed", recording_failure_);
  }
}

void HostedSession::PublishSettings() {
  const Lock lock(published_mutex_);
  settings_.set_graph(session_->graph()->id());
  *settings_.mutable_options() = session_->options();
  settings_.set_tick_rate(tick_rate_);
  settings_.set_recording(recording_ ? recording_->name : "");
}

void HostedSession::PublishProgress() {
  // Only holders of `mutex_` write the summary, so it may be read here without its own lock.
  Summary summary = {.sequence = session_->sequence(),
                     .tick = session_->tick(),
                     .oldest_tick = session_->oldest_tick(),
                     .seconds = session_->seconds(),
                     .characters = session_->character_count(),
                     .watchers = watches_.Count(),
                     .memory_bytes = summary_.memory_bytes};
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
