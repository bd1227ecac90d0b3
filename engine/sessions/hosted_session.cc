#include "engine/sessions/hosted_session.h"

#include <functional>
#include <utility>
#include <vector>

#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/snapshot.h"
#include "engine/sessions/text_check.h"
#include "google/protobuf/empty.pb.h"

namespace posewire {

HostedSession::HostedSession(Host& host, SessionId id, uint64_t epoch, SessionContents contents,
                             std::unique_ptr<ChangeListener> listener)
    : host_(host),
      id_(std::move(id)),
      listener_(std::move(listener)),
      place_(std::move(contents.place)),
      clock_(host, name()),
      recorder_(host, name()),
      fence_(name(), epoch) {
  TakeContents(std::move(contents));
  Publish();
}

absl::Status HostedSession::Step(const v1::StepRequest& request, v1::StepResponse* reply,
                                 StepTimings* timings) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(request.epoch() == 0 ? CheckMayChange() : refusal_);
  POSEWIRE_RETURN_IF_ERROR(clock_.CheckStopped());
  const uint64_t sequence = state().sequence();
  POSEWIRE_RETURN_IF_ERROR(fence_.AdmitStep(request, sequence));
  if (recorder_.recording()) POSEWIRE_RETURN_IF_ERROR(CheckText(request));
  POSEWIRE_RETURN_IF_ERROR(Apply(request, reply));
  if (timings != nullptr) *timings = state().timings();
  if (state().sequence() != sequence) watches_.NoteStep(*reply, {});
  if (request.epoch() != 0) receipts_.AddTo(reply, state());
  return absl::OkStatus();
}

absl::StatusOr<v1::QueryResponse> HostedSession::Query(const v1::QueryRequest& request) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  return session_->Query(request);
}

absl::StatusOr<v1::Inspection> HostedSession::Inspect(const v1::InspectRequest& request) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  return state().Inspect(request.character(), request.want_costs() ? NanosecondsNow : nullptr);
}

absl::StatusOr<v1::SessionInfo> HostedSession::Describe() {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  return DescribeFully();
}

absl::StatusOr<storage::v1::Snapshot> HostedSession::Save() {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  return clock_.SnapshotWithQueue(state());
}

absl::StatusOr<v1::SessionInfo> HostedSession::Replace(SessionContents contents,
                                                       const std::string& request_id) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(CheckMayChange());
  if (replies_.Find<google::protobuf::Empty>(request_id)) return DescribeFully();
  replies_.Keep(request_id, google::protobuf::Empty());
  receipts_.NoteReplaced();
  TakeContents(std::move(contents));
  recorder_.WriteState(state());
  watches_.NoteRewind(0);
  NoteOutsideChange();
  listener_->OnUrgentChange();
  StartClock();
  return DescribeFully();
}

absl::StatusOr<v1::SessionInfo> HostedSession::SetClock(double tick_rate) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(tick_rate > 0 ? CheckMayChange() : refusal_);
  // Queued commands were promised the next tick.
  if (tick_rate == 0 && !clock_.queue().commands().empty()) POSEWIRE_RETURN_IF_ERROR(ApplyQueued());
  if (tick_rate != clock_.rate()) {
    clock_.SetRate(tick_rate);
    StartClock();
    NoteOutsideChange();
    listener_->OnUrgentChange();
  }
  return DescribeFully();
}

absl::StatusOr<v1::QueueCommandsResponse> HostedSession::Queue(
    const v1::QueueCommandsRequest& request) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  auto reply = replies_.Find<v1::QueueCommandsResponse>(request.request_id());
  if (!reply) {
    POSEWIRE_ASSIGN_OR_RETURN(const auto entry, clock_.Enqueue(request, *session_));
    for (const GraphHandle& graph : clock_.queue().graphs()) listener_->OnGraphUsed(graph->id());
    listener_->OnQueued(entry);
    reply = replies_.Keep(entry);
  }
  reply->set_setbacks(fence_.setbacks());
  return *std::move(reply);
}

absl::StatusOr<std::shared_ptr<Watcher>> HostedSession::Watch(const v1::WatchRequest& request) {
  if (request.rate() != 0) POSEWIRE_RETURN_IF_ERROR(CheckRange("rate", request.rate(), 0.01, 1000));
  MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  const Limits& limits = host_.quota.limits();
  if (watches_.Count() >= limits.watchers) {
    return limits.Refuse(&Limits::watchers, "", "the session has no room for another watcher");
  }
  const auto compose = [weak = weak_from_this()](Watcher& due) {
    if (const Hosted self = weak.lock()) self->Compose(due);
  };
  auto watcher =
      std::make_shared<Watcher>(host_.workers, host_.alarms, name(), request.rate(), compose);
  POSEWIRE_RETURN_IF_ERROR(watches_.Add(request, watcher, state()));
  PublishProgress();
  lock.Unlock();
  watcher->Flush();
  return watcher;
}

absl::Status HostedSession::ChangeWatch(const v1::ChangeWatchRequest& request) {
  const MutexLock lock(mutex_);
  return refusal_.ok() ? watches_.Change(request) : refusal_;
}

absl::StatusOr<v1::RecordingInfo> HostedSession::StartRecording(const std::string& name,
                                                                const std::string& request_id) {
  const MutexLock starting(recording_mutex_);
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  if (auto earlier = replies_.Find<v1::RecordingInfo>(request_id)) return *std::move(earlier);
  const auto session = [this]() POSEWIRE_REQUIRES(mutex_) -> absl::StatusOr<const MessageSession*> {
    POSEWIRE_RETURN_IF_ERROR(refusal_);
    return &state();
  };
  absl::StatusOr<v1::RecordingInfo> info = recorder_.Start(name, mutex_, session);
  Publish();
  POSEWIRE_RETURN_IF_ERROR(info.status());
  replies_.Keep(request_id, *info);
  listener_->OnUrgentChange();
  return info;
}

absl::StatusOr<v1::RecordingInfo> HostedSession::StopRecording(const std::string& request_id) {
  const MutexLock stopping(recording_mutex_);
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  if (auto earlier = replies_.Find<v1::RecordingInfo>(request_id)) return *std::move(earlier);
  const bool changes = recorder_.in_use();
  absl::StatusOr<v1::RecordingInfo> info = recorder_.Stop(mutex_);
  Publish();
  if (info.ok()) replies_.Keep(request_id, *info);
  if (changes) listener_->OnUrgentChange();
  return info;
}

absl::Status HostedSession::Attach(const v1::StepRequest& request, v1::StepResponse* reply) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  fence_.RaiseEpoch(request.epoch());
  listener_->OnActive();
  receipts_.ForgetCheckpoint();
  absl::Status status = clock_.CheckStopped();
  if (status.ok()) status = fence_.Attach(request.attach(), state().sequence());
  Publish();
  POSEWIRE_RETURN_IF_ERROR(status);
  // A new writer cannot replay what was done before it came.
  if (request.attach().first_epoch() == 0) listener_->OnUrgentChange();

  reply->set_sequence(state().sequence());
  reply->set_tick(state().tick());
  reply->set_hash(state().Hash());
  *reply->mutable_attachment() = fence_.DescribeAttachment(incarnation());
  return absl::OkStatus();
}

absl::Status HostedSession::Detach(uint64_t epoch) {
  const MutexLock lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(refusal_);
  POSEWIRE_RETURN_IF_ERROR(fence_.Detach(epoch));
  if (clock_.rate() == 0) listener_->OnWriterLeft();
  return absl::OkStatus();
}

void HostedSession::RaiseEpoch(uint64_t epoch) {
  const MutexLock lock(mutex_);
  fence_.RaiseEpoch(epoch);
  listener_->OnActive();
  listener_->OnUrgentChange();
  Publish();
}

void HostedSession::Start() {
  const MutexLock lock(mutex_);
  if (!session_) return;
  refusal_ = absl::OkStatus();
  StartClock();
}

bool HostedSession::Suspend(const absl::Status& refusal, IfBusy if_busy) {
  if (!Lock(if_busy)) return false;
  const MutexLock lock(mutex_, std::adopt_lock);
  if (session_) refusal_ = refusal;
  clock_.Pause();
  return true;
}

void HostedSession::Close(const absl::Status& status, bool finish_recording) {
  MutexLock lock(mutex_);
  if (!session_) return;
  refusal_ = status.ok()
                 ? Failure(Reason::kSessionNotFound, "session", "no session " + Quoted(name()))
                 : status;
  clock_.Pause();
  const std::shared_ptr<LiveRecording> recording = recorder_.Take();
  const std::vector<std::shared_ptr<Watcher>> watchers = watches_.Dismiss(state(), status);
  session_.reset();
  place_ = {};
  clock_.queue() = {};
  lock.Unlock();
  if (recording && finish_recording) {
    const absl::Status finished = recording->writer.Finish(/*stopped=*/status.ok());
    if (!finished.ok()) host_.TellOfFault(name(), "recording failed", finished);
  }
  for (const auto& watcher : watchers) watcher->Flush();
}

absl::StatusOr<SessionCopy> HostedSession::Copy(absl::FunctionRef<void(SessionCopy&)> then,
                                                IfBusy if_busy) {
  if (!Lock(if_busy)) return absl::CancelledError("");
  const MutexLock lock(mutex_, std::adopt_lock);
  if (!session_) return refusal_;
  SessionCopy copy{.save = state().SaveLater(),
                   .info = DescribeBriefly(),
                   .graphs = state().graphs(),
                   .memory_bytes = session_->reserved_bytes(),
                   .replacements = receipts_.replacements()};
  // The summary lags while a recording is being begun or finished.
  copy.info.set_recording(recorder_.name());
  for (const GraphHandle& graph : clock_.queue().graphs()) copy.graphs.push_back(graph);
  *copy.checkpoint.mutable_snapshot() = SnapshotHeading(name(), state());
  clock_.Save(copy.checkpoint.mutable_snapshot());
  fence_.Save(&copy.checkpoint);
  replies_.Save(&copy.checkpoint);
  recorder_.Save(copy);
  if (const auto earlier = session_->earlier_behavior_version()) {
    copy.checkpoint.set_earlier_behavior_version(*earlier);
  }
  then(copy);
  return copy;
}

void HostedSession::Resume(const storage::v1::Checkpoint& checkpoint,
                           std::span<const storage::v1::JournalEntry> journal, bool latest) {
  const MutexLock lock(mutex_);
  fence_.Load(checkpoint, latest);
  replies_.Load(checkpoint);
  recorder_.Resume(checkpoint, state());
  for (const storage::v1::JournalEntry& entry : journal) {
    const absl::Status status =
        clock_.Replay(entry, state(), std::bind_front(&HostedSession::Apply, this), watches_);
    if (status.ok()) replies_.Keep(entry);
    if (!status.ok()) host_.TellOfFault(name(), "queued commands lost", status);
  }
  listener_->OnUrgentChange();
  Publish();
}

SessionSummary::Progress HostedSession::Measure() {
  if (mutex_.try_lock()) {
    const MutexLock idle(mutex_, std::adopt_lock);
    summary_.RemeasureMemory();
    if (session_) PublishProgress();
  }
  return summary_.progress();
}

HostedSession::Clock::duration HostedSession::IdleTime(Clock::time_point now) {
  // The published count may include watchers who have since left.
  if (summary_.progress().watchers > 0 && Measure().watchers > 0) Touch();
  return idle_.IdleTime(now);
}

bool HostedSession::Lock(IfBusy if_busy) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  if (if_busy == IfBusy::kGiveUp) return mutex_.try_lock();
  mutex_.lock();
  return true;
}

void HostedSession::OnTick(const SessionClock::Tick& tick) {
  const MutexLock lock(mutex_);
  if (!clock_.IsCurrent(tick)) return;
  const std::chrono::nanoseconds late = Clock::now() - tick.due;
  if (const absl::Status status = ApplyQueued(); !status.ok()) {
    host_.TellOfFault(name(), "clock stopped", status);
    clock_.SetRate(0);
    listener_->OnUrgentChange();
    Publish();
    return;
  }
  clock_.FinishTick(tick, late, state().timings());
}

void HostedSession::Compose(Watcher& watcher) {
  const MutexLock lock(mutex_);
  if (session_) watches_.Compose(watcher, state());
}

absl::Status HostedSession::CheckMayChange() const {
  if (!refusal_.ok() || listener_->MayChange()) return refusal_;
  return Failure(Reason::kSessionMoved, "", "its writer has just left; try again");
}

void HostedSession::TakeContents(SessionContents contents) {
  session_.emplace(host_, name(), contents);
  clock_.queue() = std::move(contents.queue);
  clock_.SetRate(contents.tick_rate);
}

absl::Status HostedSession::Apply(const v1::StepRequest& request, v1::StepResponse* reply) {
  const uint64_t sequence = state().sequence();
  const ResolvedGraphs graphs(host_.library);
  POSEWIRE_RETURN_IF_ERROR(session_->Step(request, graphs, reply));
  fence_.NoteAdmittedStep();
  if (state().sequence() != sequence) {
    if (request.epoch() == 0) NoteOutsideChange();
    listener_->OnChange();
    for (const auto& [reference, graph] : graphs.by_reference()) {
      listener_->OnGraphUsed(graph->id());
    }
    receipts_.NoteGraphs(graphs);
    if (request.has_rollback_to()) watches_.NoteRewind(request.rollback_to());
    if (!recorder_.WriteStep(request, graphs, state())) Publish();
  }
  PublishProgress();
  return absl::OkStatus();
}

absl::Status HostedSession::ApplyQueued() {
  return clock_.ApplyQueued(std::bind_front(&HostedSession::Apply, this), watches_);
}

void HostedSession::NoteOutsideChange() {
  // Until it is persisted, a writer that resumed after a crash would not notice the change.
  if (fence_.NoteOutsideChange()) listener_->OnUrgentChange();
}

void HostedSession::StartClock() {
  clock_.Start([weak = weak_from_this()](const SessionClock::Tick& tick) {
    if (const Hosted self = weak.lock()) self->OnTick(tick);
  });
}

void HostedSession::Publish() {
  if (!session_) return;
  summary_.PublishSettings(id_, *session_, fence_, clock_.rate(), recorder_.name());
  PublishProgress();
}

void HostedSession::PublishProgress() {
  summary_.PublishProgress(state(), watches_.Count(), fence_.steps_in_doubt());
}

v1::SessionInfo HostedSession::DescribeFully() {
  Publish();
  return summary_.DescribeFully(state());
}

}  // namespace posewire
