// Where rigs, graphs and sessions outlast a process. docs/storage.md has the layouts.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/records.h"

namespace posewire {

// The version of the stored layout. A store that a later one has written is refused.
inline constexpr int kStoreLayoutVersion = 1;

// How long a store remembers that a session was removed, or that an owner existed.
inline constexpr std::chrono::milliseconds kTombstoneLifetime = std::chrono::hours(24);
// How long after a rewind nothing expires, since owners are yet to write their lifetimes back.
inline constexpr std::chrono::milliseconds kExpiryPauseAfterRewind = std::chrono::minutes(1);

// Thread-safe. Each call is atomic, blocks until it is durable or has timed out, and may fail with:
//   UNAVAILABLE          STORE_UNAVAILABLE  out of reach or failing; a write may still have applied
//   RESOURCE_EXHAUSTED   STORE_FULL         no room, or too large; nothing was written
//   FAILED_PRECONDITION  STORE_REFUSED      a wrong password, or a lack of permission
//   FAILED_PRECONDITION  STORE_TOO_NEW      a later layout
//   DATA_LOSS            STORE_DAMAGED
//
// A full Redis still takes heartbeats, renewals, claims and removals. A *rewind* is a store's going
// back to an earlier state, or to none.
class Store {
 public:
  virtual ~Store() = default;

  // Where it is, without any password.
  virtual std::string Describe() const = 0;

  // How its settings let it lose what it has acknowledged; empty if they do not.
  virtual std::string DurabilityRisk() const { return ""; }

  // Whether other servers may use it at the same time. If not, any other owner is dead.
  virtual bool IsShared() const = 0;

  // Nothing if the index is still at `known_revision`.
  virtual absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) = 0;

  // Returns the new revision. Fails with ABORTED, LIBRARY_CHANGED unless the base is current.
  virtual absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) = 0;

  // Fails with NOT_FOUND, CONTENT_NOT_FOUND.
  virtual absl::StatusOr<std::string> ReadContent(const std::string& id) = 0;

  // Stores a new session, with its first checkpoint, and returns its lease. The caller chooses the
  // incarnation and the first epoch. Fails with ALREADY_EXISTS, SESSION_EXISTS if the name has
  // another incarnation; with the same one it is a write, so it is safe to repeat.
  virtual absl::StatusOr<Lease> CreateSession(const SessionWrite& first) = 0;

  // Records the new epoch and owner, and returns the latest checkpoint. Fails with NOT_FOUND,
  // SESSION_NOT_FOUND, also for another incarnation, or with ABORTED, STALE_EPOCH.
  virtual absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) = 0;

  // Applies the writes, of different sessions, in one trip, and gives each one's outcome: ABORTED,
  // STALE_EPOCH if the session has been claimed or released since, or NOT_FOUND, SESSION_NOT_FOUND
  // if its removal is on record. A write that timed out never lands on top of a later one.
  //
  // If a rewind has left the store without the session, or with what may be an old copy, a write
  // with a checkpoint puts it back, and one without fails with FAILED_PRECONDITION,
  // CHECKPOINT_NEEDED. session_rules.h has the rules.
  virtual absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) = 0;

  // Ends the silence of all the owner's sessions, at a cost that does not depend on their number.
  virtual absl::StatusOr<LeaseChanges> Heartbeat(const std::string& owner) = 0;

  // Fails with NOT_FOUND, SESSION_NOT_FOUND.
  virtual absl::StatusOr<StoredSession> FindSession(const std::string& name) = 0;

  // The first `limit` sessions whose names come after `after`, in order of bytes.
  virtual absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                                  size_t limit) = 0;

  // Whoever owns it. Unless `if_incarnation` is 0, only that one, whose removal goes on record even
  // if the store lacks it. Fails with SESSION_NOT_FOUND.
  virtual absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) = 0;

  // Removes up to `limit` sessions that are past their lifetime, and returns their names. Nothing
  // expires except by this call.
  virtual absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) = 0;
};

}  // namespace posewire
