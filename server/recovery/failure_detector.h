// Which server this is, and whether the others, and its own leases, are still alive.
#pragma once

#include <atomic>
#include <string>

#include "common/mutex.h"
#include "server/recovery/recovery_options.h"
#include "server/store/records.h"

namespace posewire {

// The HOST:PORT in a lease's owner.
std::string AddressOf(const std::string& owner);

// Thread-safe.
class FailureDetector {
 public:
  // `shared` is as in Store::IsShared().
  FailureDetector(const RecoveryOptions& options, bool shared);

  // Where other servers can reach this one.
  void Advertise(const std::string& address);
  // This server, as a lease names it.
  std::string owner() const;

  // The address of the other server that has it; empty if there is none, or if it is dead.
  std::string LiveOwnerOf(const StoredSession& stored) const;

  // False while this server's own heartbeats fail or are late, and for a lease's length afterwards:
  // another owner's silence may then only mean that the store was away.
  bool TrustsSilence() const;

  // The outcome of a round of renewals that began at `start`.
  void NoteRenewal(TimePoint start, bool renewed);
  // No more rounds will come.
  void NoteStopped() { confirmed_until_ = TimePoint::max(); }

  // If this process has been paused for so long that its leases may have gone to others, waits up
  // to a second of real time for the store to say. Otherwise returns at once.
  void AwaitLeases();

 private:
  bool HeartbeatIsLate() const;
  bool LeasesConfirmed() const { return options_.now() < confirmed_until_.load(); }

  const RecoveryOptions& options_;
  const bool shared_;
  const std::string instance_;
  std::atomic<TimePoint> distrust_until_{};
  // When the last round that succeeded began.
  std::atomic<TimePoint> renewed_at_{TimePoint::max()};
  // Until when the leases are known to hold. The far future while the store is out of reach.
  std::atomic<TimePoint> confirmed_until_{TimePoint::max()};

  mutable Mutex mutex_;
  CondVar renewed_;
  std::string address_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
