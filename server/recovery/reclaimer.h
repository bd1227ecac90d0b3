// Raises the stored epoch of a session that this server has already.
#pragma once

#include "server/recovery/checkpoint_writer.h"
#include "server/recovery/session_loader.h"

namespace posewire {

// Thread-safe. Each call needs the name's lock.
class Reclaimer {
 public:
  explicit Reclaimer(OwnedSessions& owned) : owned_(owned), loader_(owned), writer_(owned) {}

  // Makes sure that the store has the session under this server's lease. It writes back one that
  // the store has lost, and drops one that has been claimed or deleted.
  absl::Status Verify(const Hosted& session) const;

  // After Verify(). An `epoch` of 0 takes the next. Fails with ABORTED if another was quicker.
  absl::Status Reclaim(const Hosted& session, uint64_t epoch) const;

  // Does both, after which nothing that was stored or sent under the old lease passes for the
  // session's latest state. It ends a rest, and a release whose outcome is unknown.
  absl::Status Reactivate(const Hosted& session) const;

 private:
  OwnedSessions& owned_;
  const SessionLoader loader_;
  const CheckpointWriter writer_;
};

}  // namespace posewire
