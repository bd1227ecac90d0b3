#include "engine/sessions/writer_fence.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/base/version.h"

namespace posewire {
namespace {

// Epochs must be exact as doubles, and servers must be able to go on raising an epoch.
constexpr uint64_t kHighestEpoch = uint64_t{1} << 48;
constexpr size_t kLongestRequestId = 64;

}  // namespace

absl::Status NotAttached(std::string_view session) {
  return Failure(Reason::kNotAttached, "epoch",
                 "session " + Quoted(session) + " has no writer with this epoch on this server");
}

absl::Status SessionChanged(std::string_view session) {
  return Failure(
      Reason::kSessionChanged, "attach",
      "someone else has changed session " + Quoted(session) + " since this writer's last step");
}

absl::Status CheckAttach(const v1::StepRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(request));
  POSEWIRE_RETURN_IF_ERROR(Within("attach", CheckKnownFields(request.attach())));
  if (request.epoch() == 0 || request.epoch() > kHighestEpoch) {
    return InvalidField("epoch", absl::StrCat("must be from 1 to ", kHighestEpoch, " to attach"));
  }
  if (request.attach().first_epoch() >= request.epoch()) {
    return InvalidField("attach.first_epoch", "must be below `epoch`");
  }
  if ((request.attach().first_epoch() == 0) != (request.attach().incarnation() == 0)) {
    return InvalidField("attach", "needs both `incarnation` and `first_epoch`, or neither");
  }
  v1::StepRequest rest = request;
  rest.clear_session();
  rest.clear_epoch();
  rest.clear_attach();
  if (rest.ByteSizeLong() == 0) return absl::OkStatus();
  return InvalidField("attach", "takes no step, so only `session` and `epoch` may be set with it");
}

absl::Status CheckRequestId(const std::string& request_id) {
  if (request_id.size() <= kLongestRequestId) return absl::OkStatus();
  return InvalidField("request_id", absl::StrCat("has ", request_id.size(),
                                                 " bytes, but the most is ", kLongestRequestId));
}

absl::Status DeclineAttach(v1::AttachOutcome outcome, uint64_t epoch, v1::StepResponse* reply) {
  reply->mutable_attachment()->set_outcome(outcome);
  reply->mutable_attachment()->set_epoch(epoch);
  return absl::OkStatus();
}

std::optional<absl::Status> FenceAttach(const v1::StepRequest& request, uint64_t incarnation,
                                        uint64_t epoch, v1::StepResponse* reply) {
  const uint64_t expected = request.attach().incarnation();
  if (expected != 0 && expected != incarnation) return SessionChanged(request.session());
  if (request.epoch() <= epoch) return DeclineAttach(v1::ATTACH_OUTCOME_STALE_EPOCH, epoch, reply);
  return std::nullopt;
}

WriterFence::WriterFence(std::string session, uint64_t epoch)
    : session_(std::move(session)), epoch_(epoch), first_epoch_(epoch) {}

void WriterFence::Load(const storage::v1::Checkpoint& checkpoint, bool latest) {
  first_epoch_ = checkpoint.first_epoch();
  // A writer that attached while nothing could be persisted has an epoch above the given one.
  epoch_ = std::max(epoch_, first_epoch_);
  setbacks_ = checkpoint.setbacks() + (latest ? 0 : 1);
  // A clock has nobody to replay for it, or to wait for.
  steps_in_doubt_ =
      checkpoint.snapshot().tick_rate() == 0 && (checkpoint.steps_in_doubt() || !latest);
}

void WriterFence::Save(storage::v1::Checkpoint* checkpoint) const {
  checkpoint->set_first_epoch(first_epoch_);
  checkpoint->set_setbacks(setbacks_);
  checkpoint->set_steps_in_doubt(steps_in_doubt_);
}

void WriterFence::RaiseEpoch(uint64_t epoch) {
  epoch_ = std::max(epoch_, epoch);
  attached_ = false;
}

absl::Status WriterFence::Attach(const v1::Attach& attach, uint64_t sequence) {
  const bool resuming = attach.first_epoch() != 0;
  if (resuming && attach.first_epoch() < first_epoch_) return SessionChanged(session_);
  if (resuming && sequence < attach.replays_after()) {
    steps_in_doubt_ = true;
    return Failure(
        Reason::kStepsLost, "attach.replays_after",
        absl::StrCat("session ", Quoted(session_), " has gone back to step ", sequence,
                     ", but its writer has kept only the steps after ", attach.replays_after()));
  }
  first_epoch_ = resuming ? attach.first_epoch() : epoch_;
  attached_ = true;
  return absl::OkStatus();
}

v1::Attachment WriterFence::DescribeAttachment(uint64_t incarnation) const {
  v1::Attachment attachment;
  attachment.set_outcome(v1::ATTACH_OUTCOME_ATTACHED);
  attachment.set_epoch(epoch_);
  attachment.set_incarnation(incarnation);
  attachment.set_behavior_version(kBehaviourVersion);
  attachment.set_steps_in_doubt(steps_in_doubt_);
  return attachment;
}

absl::Status WriterFence::Detach(uint64_t epoch) {
  // The session's maker has never attached, but counts as its writer until the epoch rises.
  const bool writer = epoch == epoch_ && (attached_ || epoch == first_epoch_);
  if (!writer) return NotAttached(session_);
  attached_ = false;
  return absl::OkStatus();
}

absl::Status WriterFence::AdmitStep(const v1::StepRequest& request, uint64_t sequence) const {
  if (request.epoch() != 0 && (!attached_ || request.epoch() != epoch_)) {
    return NotAttached(session_);
  }
  if (!steps_in_doubt_ || (request.sequence() != 0 && request.sequence() <= sequence + 1)) {
    return absl::OkStatus();
  }
  return Failure(
      Reason::kStepsLost, "sequence",
      absl::StrCat("session ", Quoted(session_),
                   " lost its server, and has gone back to its checkpoint at step ", sequence,
                   "; to go on from there, give the sequence number ", sequence + 1));
}

bool WriterFence::NoteOutsideChange() {
  attached_ = false;
  steps_in_doubt_ = false;
  return std::exchange(first_epoch_, epoch_ + 1) <= epoch_;
}

}  // namespace posewire
