// Takes sessions from the store into memory.
#pragma once

#include <string>

#include "server/recovery/owned_sessions.h"

namespace posewire {

// Thread-safe. All but Describe() need the name's lock.
class SessionLoader {
 public:
  explicit SessionLoader(OwnedSessions& owned) : owned_(owned) {}

  // The store's record. Fails with SESSION_NOT_FOUND or SHUTTING_DOWN.
  absl::StatusOr<StoredSession> LookUp(const std::string& name) const;
  absl::StatusOr<v1::SessionInfo> Describe(const StoredSession& stored) const;

  // The session in memory, or else the store's. Without `force`, fails with Elsewhere() if a live
  // server has it.
  absl::StatusOr<Hosted> Fetch(const std::string& name, bool force) const;

  // These fail with ABORTED if the store no longer has `found`. An `epoch` of 0 takes the next.
  absl::StatusOr<StoredSession> Claim(const Lease& found, uint64_t epoch, bool loads = false) const;
  // Fails with SESSION_MOVED for a lease's length after a rewind, in which a server that has a
  // later state of the session writes it back.
  absl::Status CheckNoWriteBackIsDue(const StoredSession& found) const;
  // Claims it, and starts it from its checkpoint.
  absl::StatusOr<Hosted> Load(const StoredSession& found, uint64_t epoch) const;

 private:
  OwnedSessions& owned_;
};

}  // namespace posewire
