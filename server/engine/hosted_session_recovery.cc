// The part of HostedSession that deals with its writer and its checkpoints.
#include <utility>

#include "core/base/status.h"
#include "server/archive/snapshot.h"
#include "server/engine/elsewhere.h"
#include "server/engine/hosted_session.h"

namespace posewire {
namespace {

// A hash costs about as much as a step's update.
constexpr uint64_t kStepsPerReceiptHash = 16;

}  // namespace

void HostedSession::Resume(const storage::v1::Checkpoint& checkpoint, bool latest,
                           Recordings& recordings) {
  const Lock lock(mutex_);
  continuity_.Load(checkpoint, latest);
  recording_failure_ = checkpoint.recording_failure();
  if (checkpoint.has_recording()) ResumeRecording(checkpoint, recordings);
  stored_.Hurry();
  PublishSettings();
  PublishProgress();
}

absl::Status HostedSession::Attach(const v1::StepRequest& request, v1::StepResponse* reply) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  continuity_.RaiseEpoch(request.epoch());
  SetAtRest(false);
  news_.reset();
  const absl::Status status = tick_rate_ > 0
                                  ? ClockIsRunning()
                                  : continuity_.Attach(request.attach(), session_->sequence());
  PublishSettings();
  PublishProgress();
  POSEWIRE_RETURN_IF_ERROR(status);
  // A new writer cannot replay what was done before it came.
  if (request.attach().first_epoch() == 0) stored_.Hurry();

  reply->set_sequence(session_->sequence());
  reply->set_tick(session_->tick());
  reply->set_hash(session_->Hash());
  v1::Attachment& attachment = *reply->mutable_attachment();
  attachment.set_outcome(v1::ATTACH_OUTCOME_ATTACHED);
  attachment.set_epoch(continuity_.epoch());
  attachment.set_incarnation(incarnation_);
  attachment.set_behavior_version(kBehaviourVersion);
  attachment.set_steps_in_doubt(continuity_.steps_in_doubt());
  attachment.set_checkpointed(host_.store != nullptr);
  return absl::OkStatus();
}

absl::Status HostedSession::Detach(uint64_t epoch) {
  POSEWIRE_ASSIGN_OR_RETURN(const Lock lock, Hold());
  POSEWIRE_RETURN_IF_ERROR(continuity_.Detach(epoch));
  SetAtRest(tick_rate_ == 0);
  return absl::OkStatus();
}

void HostedSession::Rest() {
  const Lock lock(mutex_);
  SetAtRest(tick_rate_ == 0);
}

void HostedSession::Wake(uint64_t epoch) {
  const Lock lock(mutex_);
  continuity_.RaiseEpoch(epoch);
  SetAtRest(false);
  stored_.Hurry();
  if (session_) PublishSettings();
}

void HostedSession::Seal(bool sealed) {
  const Lock lock(mutex_);
  if (session_ == nullptr) return;
  SetAtRest(sealed);
  refusal_ = absl::OkStatus();
  if (sealed) {
    refusal_ = SessionMoved(name_, "is being handed over");
  }
  StartClock(tick_rate_);
}

absl::StatusOr<SessionCopy> HostedSession::Copy() {
  const Lock lock(mutex_);
  if (session_ == nullptr) return refusal_;
  SessionCopy copy{.lease = stored_.lease(),
                   .save = session_->SaveLater(),
                   .info = DescribeBriefly(),
                   .graphs = session_->graphs(),
                   .memory_bytes = memory_.reserved_bytes(),
                   .replacements = replacements_,
                   .recording = recording_};
  copy.graphs.insert(copy.graphs.end(), queue_.graphs().begin(), queue_.graphs().end());
  kept_graphs_.clear();
  for (const GraphHandle& graph : copy.graphs) kept_graphs_.insert(graph->id());

  storage::v1::Snapshot& snapshot = *copy.checkpoint.mutable_snapshot();
  snapshot = SnapshotHeading(name_, *session_);
  snapshot.set_tick_rate(tick_rate_);
  *snapshot.mutable_queued_commands() = queue_.commands();
  continuity_.Save(&copy.checkpoint);
  copy.checkpoint.set_at_rest_in_epoch(rest_epoch_);
  copy.checkpoint.set_recording_failure(recording_failure_);
  if (earlier_behavior_version_) {
    copy.checkpoint.set_earlier_behavior_version(*earlier_behavior_version_);
  }
  if (recording_) {
    copy.checkpoint.mutable_recording()->set_name(recording_->name);
    copy.checkpoint.mutable_recording()->set_size(recording_->writer.spool().appended_size());
  }
  stored_.NoteTaken();
  return copy;
}

void HostedSession::NoteStored(const SessionCopy& copy) {
  const Lock lock(mutex_);
  if (copy.replacements != replacements_) return;
  v1::Receipt& news = news_.emplace();
  news.set_checkpoint_sequence(copy.info.sequence());
  news.set_checkpoint_hash(copy.checkpoint.snapshot().hash());
}

HostedSession::Clock::duration HostedSession::IdleTime(Clock::time_point now) {
  // The published count may include watchers who have since left.
  const bool watched = DescribeBriefly().watcher_count() > 0 && Measure().watchers > 0;
  if (touched_.exchange(false) || watched) idle_since_ = now;
  return now - idle_since_;
}

void HostedSession::NoteOutsideChange() {
  SetAtRest(false);
  // Until the store knows, a writer that resumed after a crash would not notice the change.
  if (continuity_.NoteOutsideChange()) stored_.Hurry();
}

void HostedSession::SetAtRest(bool at_rest) { rest_epoch_ = at_rest ? stored_.lease().epoch : 0; }

void HostedSession::NoteGraphs(const GraphsMet& graphs) {
  named_graphs_.clear();
  for (const auto& [reference, graph] : graphs.by_reference()) {
    // Only a checkpoint keeps the graph for a replay, should it be deleted from the library.
    if (!kept_graphs_.contains(graph->id())) stored_.Hurry();
    if (reference == graph->id()) continue;
    v1::NamedGraph& named = named_graphs_.emplace_back();
    named.set_name(reference);
    named.set_id(graph->id());
  }
}

void HostedSession::AddReceipt(v1::StepResponse* reply) {
  if (news_) {
    *reply->mutable_receipt() = *news_;
    news_.reset();
  }
  if (named_graphs_.empty() && reply->sequence() % kStepsPerReceiptHash != 0) return;
  v1::Receipt& receipt = *reply->mutable_receipt();
  receipt.set_hash(reply->hash().empty() ? session_->Hash() : reply->hash());
  receipt.mutable_graphs()->Add(named_graphs_.begin(), named_graphs_.end());
}

}  // namespace posewire
