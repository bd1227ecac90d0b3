// The background work on sessions: checkpoints, leases and expiry.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/periodic_thread.h"
#include "server/recovery/checkpoint_writer.h"
#include "server/recovery/reclaimer.h"

namespace posewire {

inline constexpr int kRenewalsPerLease = 6;

// Checkpoints have a thread of their own, so that they cannot make leases lapse. Neither thread
// waits for a session: one that is busy or large gets a thread to itself.
class SessionMaintenance {
 public:
  explicit SessionMaintenance(OwnedSessions& owned)
      : owned_(owned), writer_(owned), reclaimer_(owned) {}
  ~SessionMaintenance() { Stop(); }

  absl::Status Start();
  // Leases are still renewed after the first.
  void StopCheckpoints() { checkpoints_.Stop(); }
  void Stop();

  // One round of each thread's work. A test with a clock of its own calls these in place of
  // Start().
  void WriteDueCheckpoints();
  void RenewAndExpire();

 private:
  std::chrono::nanoseconds renewal_period() const {
    return std::chrono::nanoseconds(owned_.options.lease) / kRenewalsPerLease;
  }

  void WriteBatch(std::span<const Hosted> sessions);
  void WriteAlone(const Hosted& session);

  // These two leave what they have not reached by `deadline` for the next round.
  void ExpireIdle(TimePoint deadline);
  void RepeatDeletions(TimePoint deadline);
  absl::Status RenewLeases();
  void SettleFailedReleases();
  absl::Status ExpireOrphans();

  OwnedSessions& owned_;
  const CheckpointWriter writer_;
  const Reclaimer reclaimer_;

  // These four are the lease thread's alone. The heartbeat's answer when all were last renewed:
  std::optional<LeaseChanges> checked_;
  uint64_t rewind_ = 0;
  TimePoint renew_after_;
  std::vector<SessionId> deletions_to_repeat_;

  PeriodicThread checkpoints_;
  PeriodicThread leases_;
};

}  // namespace posewire
