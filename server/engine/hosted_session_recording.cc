// The part of HostedSession that records.
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "server/archive/versions.h"
#include "server/engine/hosted_session.h"

namespace posewire {
namespace {

std::optional<v1::RecordingInfo> EarlierRecordingAnswer(const Continuity& continuity,
                                                        const std::string& request_id) {
  const std::string* answer = continuity.FindAnswer(request_id);
  v1::RecordingInfo info;
  if (answer == nullptr || !info.ParseFromString(*answer)) return std::nullopt;
  return info;
}

std::string EndedEarly(const std::string& recording, uint64_t tick, const absl::Status& cause) {
  return absl::StrCat("recording ", Quoted(recording), " ended early, at tick ", tick, ": ",
                      cause.message());
}

std::string EndedEarly(LiveRecording& recording, const absl::Status& cause) {
  return EndedEarly(recording.name, recording.writer.spool().lost_mark(), cause);
}

}  // namespace

absl::StatusOr<v1::RecordingInfo> HostedSession::StartRecording(Recordings& recordings,
                                                                const std::string& name,
                                                                const std::string& request_id) {
  const Lock starting(recording_mutex_);
  POSEWIRE_ASSIGN_OR_RETURN(Lock lock, Hold());
  if (auto earlier = EarlierRecordingAnswer(continuity_, request_id)) return *std::move(earlier);
  if (recording_) {
    return Failure(absl::StatusCode::kFailedPrecondition, "RECORDING_IN_PROGRESS", "session",
                   Quoted(name_) + " is already being recorded to " + Quoted(recording_->name));
  }
  lock.unlock();
  POSEWIRE_ASSIGN_OR_RETURN(const auto recording, recordings.Create(name, name_));

  lock.lock();
  absl::Status status = refusal_.ok() ? recording->writer.WriteState(name_, *session_) : refusal_;
  if (status.ok()) recording_ = recording;
  recording_failure_.clear();
  v1::RecordingInfo info;
  info.set_name(recording->name);
  info.set_size(recording->writer.spool().appended_size());
  info.set_session(name_);
  lock.unlock();

  if (status.ok()) status = recording->writer.spool().Flush();
  if (!status.ok()) recordings.Discard(*recording);
  lock.lock();
  if (!status.ok()) {
    recording_.reset();
    recording_failure_.clear();
  }
  if (session_) PublishSettings();
  POSEWIRE_RETURN_IF_ERROR(status);
  continuity_.KeepAnswer(request_id, info.SerializeAsString());
  stored_.Hurry();
  return info;
}

absl::StatusOr<v1::RecordingInfo> HostedSession::StopRecording(const std::string& request_id) {
  const Lock stopping(recording_mutex_);
  POSEWIRE_ASSIGN_OR_RETURN(Lock lock, Hold());
  if (auto earlier = EarlierRecordingAnswer(continuity_, request_id)) return *std::move(earlier);
  const std::shared_ptr<LiveRecording> recording = std::exchange(recording_, nullptr);
  PublishSettings();
  lock.unlock();
  const absl::Status finished = recording ? recording->writer.Finish() : absl::OkStatus();

  lock.lock();
  if (!finished.ok()) NoteRecordingFailure(EndedEarly(*recording, finished));
  if (recording || !recording_failure_.empty()) stored_.Hurry();
  if (!recording_failure_.empty()) {
    return Failure(absl::StatusCode::kDataLoss, "RECORDING_FAILED", "",
                   std::exchange(recording_failure_, ""));
  }
  if (!recording) {
    return Failure(absl::StatusCode::kFailedPrecondition, "NOT_RECORDING", "session",
                   Quoted(name_) + " is not being recorded");
  }
  v1::RecordingInfo info;
  info.set_name(recording->name);
  info.set_size(recording->writer.spool().written_size());
  continuity_.KeepAnswer(request_id, info.SerializeAsString());
  return info;
}

void HostedSession::ResumeRecording(const storage::v1::Checkpoint& checkpoint,
                                    Recordings& recordings) {
  const storage::v1::Checkpoint::Recording& was = checkpoint.recording();
  absl::StatusOr<std::shared_ptr<LiveRecording>> recording =
      recordings.Reopen(was.name(), name_, was.size());
  const bool file_is_elsewhere = absl::IsNotFound(recording.status());
  if (file_is_elsewhere) recording = recordings.Create(was.name(), name_);
  if (!recording.ok()) {
    NoteRecordingFailure(EndedEarly(was.name(), session_->tick(), recording.status()));
    return;
  }
  recording_ = *std::move(recording);
  if (file_is_elsewhere && was.size() > 0) {
    NoteRecordingFailure(absl::StrCat("recording ", Quoted(was.name()),
                                      " is in parts: this server's file starts at tick ",
                                      session_->tick(), ", and the rest is on another's disk"));
  }
  // A snapshot says which behaviour version the steps after it have.
  if (recording_->writer.spool().appended_size() == 0 ||
      EarlierBehaviourOf(checkpoint.snapshot())) {
    AfterRecordingWrite(recording_->writer.WriteState(name_, *session_));
  }
}

// A match must not stop for a full disk, so only the recording does.
void HostedSession::AfterRecordingWrite(const absl::Status& status) {
  if (status.ok()) return;
  NoteRecordingFailure(EndedEarly(*recording_, status));
  recording_.reset();
  PublishSettings();
}

void HostedSession::NoteRecordingFailure(const std::string& message) {
  recording_failure_ = message;
  if (host_.observer == nullptr) return;
  host_.observer->OnSessionFault(name_, "recording failed", absl::DataLossError(message));
}

}  // namespace posewire
