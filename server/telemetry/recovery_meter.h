// The metrics and log entries of checkpoints, recoveries and expiry.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <string>

#include "prometheus/counter.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "server/recovery/recovery_observer.h"

namespace posewire {

// Thread-safe.
class RecoveryMeter final : public RecoveryObserver {
 public:
  explicit RecoveryMeter(prometheus::Registry& registry);

  void OnCheckpoint(size_t bytes, std::chrono::nanoseconds duration) override;
  void OnCheckpointFailure(const std::string& session, const absl::Status& cause) override;
  void OnOwnershipChange(const std::string& session, OwnershipChange change) override;
  void OnRecoveryFailure(const std::string& session, const absl::Status& cause) override;

 private:
  struct Change {
    prometheus::Counter* count;
    const char* message;
    bool is_warning = false;
  };

  prometheus::Histogram& durations_;
  prometheus::Counter& bytes_;
  prometheus::Counter& failures_;
  prometheus::Counter* failed_recoveries_;
  std::map<OwnershipChange, Change> changes_;
  // A store that is away fails every session's checkpoints, which must not flood the log.
  std::atomic<std::chrono::steady_clock::time_point> quiet_until_{};
};

}  // namespace posewire
