// The background work on sessions: checkpoints, leases and expiry.
#pragma once

#include <vector>

#include "common/periodic_thread.h"
#include "server/recovery/checkpoint_writer.h"

namespace posewire {

inline constexpr int kRenewalsPerLease = 6;

// Checkpoints have a thread of their own, so that a large one cannot make leases lapse.
class SessionMaintenance {
 public:
  explicit SessionMaintenance(OwnedSessions& owned) : owned_(owned), writer_(owned) {}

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

  // Leaves those that it has not reached by `deadline` for the next round.
  void ExpireIdle(TimePoint deadline);
  absl::Status RenewLeases();
  absl::Status ExpireOrphans();

  OwnedSessions& owned_;
  const CheckpointWriter writer_;
  TimePoint renew_after_;
  PeriodicThread checkpoints_;
  PeriodicThread leases_;
};

}  // namespace posewire
