// Moves sessions between servers: to the one that a writer attaches to, and away from this one.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "posewire/v1/service.pb.h"
#include "server/recovery/checkpoint_writer.h"
#include "server/recovery/reclaimer.h"
#include "server/recovery/session_loader.h"

namespace posewire {

// Thread-safe.
class Handover {
 public:
  explicit Handover(OwnedSessions& owned)
      : owned_(owned), loader_(owned), writer_(owned), reclaimer_(owned) {}

  // As in SessionPersistence.
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply) const;
  absl::Status Release(const v1::ReleaseSessionRequest& request) const;

  // For a server that is draining: drops all its sessions, and returns how many it failed to store.
  size_t ReleaseAll() const;

 private:
  // Releases these in one trip, and adds to `failures`. Returns those that it gave up on.
  std::vector<Hosted> ReleaseSome(std::span<const Hosted> sessions, IfBusy if_busy,
                                  std::atomic<size_t>& failures) const;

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
  const Reclaimer reclaimer_;
};

}  // namespace posewire
