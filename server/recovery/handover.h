// Moves sessions between servers: to the one that a writer attaches to, and away from this one.
#pragma once

#include <span>

#include "posewire/v1/service.pb.h"
#include "server/recovery/checkpoint_writer.h"
#include "server/recovery/session_loader.h"

namespace posewire {

// Thread-safe.
class Handover {
 public:
  explicit Handover(OwnedSessions& owned) : owned_(owned), loader_(owned), writer_(owned) {}

  // As in SessionPersistence.
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply) const;
  absl::Status Release(const v1::ReleaseSessionRequest& request) const;

  // For a server that is draining: drops them all, even those that it fails to store. They must be
  // in order of name.
  void ReleaseAll(std::span<const Hosted> sessions) const;

 private:
  // These need the name's lock.
  absl::Status AttachHere(const Hosted& session, const v1::StepRequest& request,
                          v1::StepResponse* reply) const;
  absl::Status AttachFromStore(const v1::StepRequest& request, v1::StepResponse* reply) const;
  // Drops the session with `refusal` if the store has taken it, and as lost if it says so. Any
  // other outcome is returned, and leaves the session suspended.
  absl::Status FinishRelease(const CheckpointWriter::Written& written,
                             const absl::Status& refusal) const;

  OwnedSessions& owned_;
  const SessionLoader loader_;
  const CheckpointWriter writer_;
};

}  // namespace posewire
