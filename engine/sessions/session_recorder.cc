#include "engine/sessions/session_recorder.h"

#include "absl/strings/str_cat.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/versions.h"

namespace posewire {
namespace {

std::string EndedEarly(const std::string& recording, uint64_t tick, const absl::Status& cause) {
  return absl::StrCat("recording ", Quoted(recording), " ended early, at tick ", tick, ": ",
                      cause.message());
}

std::string EndedEarly(LiveRecording& recording, const absl::Status& cause) {
  return EndedEarly(recording.name, recording.writer.spool().lost_mark(), cause);
}

}  // namespace

absl::StatusOr<v1::RecordingInfo> SessionRecorder::Start(
    const std::string& name, Mutex& held,
    absl::FunctionRef<absl::StatusOr<const MessageSession*>()> session) {
  if (live_) {
    return Failure(Reason::kRecordingInProgress, "session",
                   Quoted(session_) + " is already being recorded to " + Quoted(live_->name));
  }
  absl::StatusOr<std::shared_ptr<LiveRecording>> created;
  RunUnlocked(held, [&] { created = host_.recordings.Create(name, session_); });
  POSEWIRE_ASSIGN_OR_RETURN(const std::shared_ptr<LiveRecording> recording, std::move(created));

  const absl::StatusOr<const MessageSession*> state = session();
  absl::Status status =
      state.ok() ? recording->writer.WriteState(session_, **state) : state.status();
  if (status.ok()) live_ = recording;
  failure_.clear();
  stopped_.reset();
  const std::function<uint64_t()> size = recording->writer.spool().SizeLater();
  v1::RecordingInfo info;
  info.set_name(recording->name);
  info.set_session(session_);

  RunUnlocked(held, [&] {
    if (status.ok()) status = recording->writer.spool().Flush();
    info.set_size(size());
    if (!status.ok()) host_.recordings.Discard(*recording);
  });
  if (status.ok()) return info;
  live_.reset();
  failure_.clear();
  return status;
}

absl::StatusOr<v1::RecordingInfo> SessionRecorder::Stop(Mutex& held) {
  const std::shared_ptr<LiveRecording> recording = Take();
  absl::Status finished;
  if (recording) RunUnlocked(held, [&] { finished = recording->writer.Finish(/*stopped=*/true); });
  if (!finished.ok()) NoteFailure(EndedEarly(*recording, finished));
  if (!failure_.empty()) {
    return Failure(Reason::kRecordingFailed, "", std::exchange(failure_, ""));
  }
  if (stopped_) return *std::exchange(stopped_, std::nullopt);
  if (!recording) {
    return Failure(Reason::kNotRecording, "session", Quoted(session_) + " is not being recorded");
  }
  v1::RecordingInfo info;
  info.set_name(recording->name);
  info.set_size(recording->writer.spool().written_size());
  return info;
}

bool SessionRecorder::WriteState(const MessageSession& session) {
  return !live_ || CheckWrite(live_->writer.WriteState(session_, session));
}

bool SessionRecorder::WriteStep(const v1::StepRequest& request, const ResolvedGraphs& graphs,
                                const MessageSession& session) {
  return !live_ || CheckWrite(live_->writer.WriteStep(request, graphs, session));
}

void SessionRecorder::Save(SessionCopy& copy) const {
  copy.recording = live_;
  copy.checkpoint.set_recording_failure(failure_);
  if (!live_) return;
  copy.checkpoint.mutable_recording()->set_name(live_->name);
  copy.recording_size = live_->writer.spool().SizeLater();
}

void SessionRecorder::Resume(const storage::v1::Checkpoint& checkpoint,
                             const MessageSession& session) {
  failure_ = checkpoint.recording_failure();
  if (!checkpoint.has_recording()) return;
  const storage::v1::Checkpoint::Recording& was = checkpoint.recording();
  // It was stopped after this checkpoint, and must not be cut back to it.
  stopped_ = host_.recordings.FindStopped(was.name());
  if (stopped_) return;
  absl::StatusOr<std::shared_ptr<LiveRecording>> recording =
      host_.recordings.Reopen(was.name(), session_, was.size());
  const bool file_is_elsewhere = absl::IsNotFound(recording.status());
  if (file_is_elsewhere) recording = host_.recordings.Create(was.name(), session_);
  if (!recording.ok()) {
    NoteFailure(EndedEarly(was.name(), session.tick(), recording.status()));
    return;
  }
  live_ = *std::move(recording);
  if (file_is_elsewhere && was.size() > 0) {
    NoteFailure(absl::StrCat("recording ", Quoted(was.name()),
                             " is in parts: this server's file starts at tick ", session.tick(),
                             ", and the rest is on another's disk"));
  }
  // A snapshot says which behaviour version the steps after it have.
  if (live_->writer.spool().appended_size() == 0 || EarlierBehaviourOf(checkpoint.snapshot())) {
    WriteState(session);
  }
}

bool SessionRecorder::CheckWrite(const absl::Status& status) {
  if (!status.ok()) NoteFailure(EndedEarly(*Take(), status));
  return status.ok();
}

void SessionRecorder::NoteFailure(const std::string& message) {
  failure_ = message;
  host_.TellOfFault(session_, "recording failed", absl::DataLossError(message));
}

}  // namespace posewire
