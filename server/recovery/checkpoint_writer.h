// Writes checkpoints and renewals of leases to the store.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "server/recovery/owned_sessions.h"

namespace posewire {

// Thread-safe.
class CheckpointWriter {
 public:
  enum class Purpose : uint8_t {
    kCheckpoint,
    // Also gives up the lease.
    kRelease,
  };

  struct Written {
    Hosted session;
    // The lease that it was written under.
    Lease lease;
    absl::StatusOr<v1::CheckpointSessionResponse> outcome;
  };

  explicit CheckpointWriter(OwnedSessions& owned) : owned_(owned) {}

  // Stores a new session's first checkpoint, and gives it its lease. `recording` may be empty.
  absl::Status WriteFirst(const Hosted& session, const std::string& recording) const;

  // Copies and encodes the sessions, and writes them in one trip. The outcome is CANCELLED for one
  // that it gave up on. It may wait only if there is a single session.
  std::vector<Written> Write(std::span<const Hosted> sessions, Purpose purpose,
                             IfBusy if_busy) const;
  // Needs the name's lock. Drops the session if its lease turns out to be lost.
  absl::StatusOr<v1::CheckpointSessionResponse> WriteNow(const Hosted& session) const;

  // Tells the store that this server still has them. Drops those that it says are lost, and fails
  // if it has not answered for them all.
  absl::Status Renew(std::span<const Hosted> sessions) const;

 private:
  struct Pending;

  std::vector<absl::Status> Send(std::span<const SessionWrite> writes) const;
  void Conclude(const Pending& pending, const absl::Status& outcome, Written& written) const;

  OwnedSessions& owned_;
};

}  // namespace posewire
