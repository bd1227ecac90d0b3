// Writes sessions to the store, and drops those that it says are no longer this server's.
#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "server/engine/host.h"
#include "server/engine/session_table.h"

namespace posewire {

// Whether a write was refused because the session has been claimed or removed.
bool IsLeaseLost(const absl::Status& outcome);

// Thread-safe. Only DeleteLocked() works without a store.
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

  CheckpointWriter(Host& host, SessionTable& table) : host_(host), table_(table) {}

  // Stores a new session's first checkpoint, and gives it its lease. `recording` may be empty.
  absl::Status WriteFirst(HostedSession& session, const std::string& recording) const;

  // Copies and encodes the sessions, and writes them in one trip. They must be in order of name.
  std::vector<Written> Write(std::span<const Hosted> sessions, Purpose purpose) const;

  // Tells the store that this server still has them. Fails if that is not known for them all.
  absl::Status Renew(std::span<const Hosted> sessions);

  // Drops the session if `outcome` says that `lease` is lost, and it has no newer one. The second
  // needs the name's lock, which the first takes.
  void Settle(const Hosted& session, const Lease& lease, const absl::Status& outcome);
  void SettleLocked(const Hosted& session, const Lease& lease, const absl::Status& outcome);

  // Removes the session from the store, if there is one, and then from this server. Needs the
  // name's lock.
  absl::Status DeleteLocked(const Hosted& session);

  // How long the store keeps a session after a write.
  std::chrono::milliseconds lifetime() const;

 private:
  struct Pending;

  std::vector<absl::Status> Send(std::span<const SessionWrite> writes) const;
  void Conclude(const Pending& pending, const absl::Status& outcome, Written& written) const;

  Host& host_;
  SessionTable& table_;
};

}  // namespace posewire
