// Who may step a session, and whether it may have lost steps. docs/recovery.md has the protocol.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "posewire/storage/v1/checkpoint.pb.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

// ABORTED: the caller's epoch is not the one that the session has here, so it must attach.
absl::Status NotAttached(std::string_view session);

// ABORTED: someone else has changed or replaced the session, so a writer cannot resume its run.
absl::Status SessionChanged(std::string_view session);

// Refuses a request with `attach` that has no epoch, or that also asks for a step.
absl::Status CheckAttach(const v1::StepRequest& request);

absl::Status CheckRequestId(const std::string& request_id);

// Answers an attach with an outcome other than ATTACHED, and the epoch to go above. Returns OK.
absl::Status DeclineAttach(v1::AttachOutcome outcome, uint64_t epoch, v1::StepResponse* reply);

// The answer to an attach that is for another incarnation, or whose epoch is not above `epoch`.
// Nothing if it may go ahead.
std::optional<absl::Status> FenceAttach(const v1::StepRequest& request, uint64_t incarnation,
                                        uint64_t epoch, v1::StepResponse* reply);

// Admits steps only from the writer of the highest epoch, and counts how often the session has gone
// back to a checkpoint. Not thread-safe.
class WriterFence {
 public:
  // Of a new session, whose maker may resume from its first epoch.
  WriterFence(std::string session, uint64_t epoch);

  // Goes on from a checkpoint. Unless that is known to be the latest state, this is a setback.
  void Load(const storage::v1::Checkpoint& checkpoint, bool latest);
  void Save(storage::v1::Checkpoint* checkpoint) const;

  // Detaches any writer of an earlier epoch.
  void RaiseEpoch(uint64_t epoch);

  // Makes the caller the writer, in the present epoch. The session stands at `sequence`.
  absl::Status Attach(const v1::Attach& attach, uint64_t sequence);
  // What a writer is told once it has attached.
  v1::Attachment DescribeAttachment(uint64_t incarnation) const;
  // Its writer has finished.
  absl::Status Detach(uint64_t epoch);

  absl::Status AdmitStep(const v1::StepRequest& request, uint64_t sequence) const;
  void NoteAdmittedStep() { steps_in_doubt_ = false; }

  // For a change that no attached writer made. True if it is the first since one attached.
  bool NoteOutsideChange();

  uint64_t epoch() const { return epoch_; }
  uint64_t setbacks() const { return setbacks_; }
  bool steps_in_doubt() const { return steps_in_doubt_; }

 private:
  std::string session_;
  uint64_t epoch_;
  // Only a writer whose run began at this epoch or later has seen every change.
  uint64_t first_epoch_;
  bool attached_ = false;
  uint64_t setbacks_ = 0;
  bool steps_in_doubt_ = false;
};

}  // namespace posewire
