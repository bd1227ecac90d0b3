// One session's recording, and what has gone wrong with it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "common/mutex.h"
#include "engine/sessions/host.h"
#include "engine/sessions/session_contents.h"

namespace posewire {

// A match must not stop for a full disk, so a write that fails ends only the recording, and the
// next Stop() tells of it. Not thread-safe.
class SessionRecorder {
 public:
  SessionRecorder(Host& host, std::string session) : host_(host), session_(std::move(session)) {}

  bool recording() const { return live_ != nullptr; }
  // Empty if there is none.
  std::string name() const { return live_ ? live_->name : ""; }
  // There is a recording to stop, or a failure to tell of.
  bool in_use() const { return live_ || !failure_.empty(); }

  // These two let go of `held`, the lock that guards this object, while they wait for the disk.
  // `session` is asked for under that lock, and fails if it has been closed meanwhile.
  absl::StatusOr<v1::RecordingInfo> Start(
      const std::string& name, Mutex& held,
      absl::FunctionRef<absl::StatusOr<const MessageSession*>()> session) POSEWIRE_REQUIRES(held);
  absl::StatusOr<v1::RecordingInfo> Stop(Mutex& held) POSEWIRE_REQUIRES(held);

  // For a session that has been replaced, or has applied `request`. False if the recording has just
  // ended by a failure.
  bool WriteState(const MessageSession& session);
  bool WriteStep(const v1::StepRequest& request, const ResolvedGraphs& graphs,
                 const MessageSession& session);

  // Ends the recording without its end mark, and returns it. May be null.
  std::shared_ptr<LiveRecording> Take() { return std::exchange(live_, nullptr); }

  void Save(SessionCopy& copy) const;
  // Goes on with the checkpoint's recording, if it has one, from the size that it had then.
  void Resume(const storage::v1::Checkpoint& checkpoint, const MessageSession& session);

 private:
  bool CheckWrite(const absl::Status& status);
  void NoteFailure(const std::string& message);

  Host& host_;
  const std::string session_;
  std::shared_ptr<LiveRecording> live_;
  // What the last recording lacks, until someone has been told.
  std::string failure_;
  // One that Resume() found stopped, for a caller who may never have had its answer.
  std::optional<v1::RecordingInfo> stopped_;
};

}  // namespace posewire
