// What recovery tells the server, which has the logs and the metrics.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "absl/status/status.h"

namespace posewire {

// How a session came to this server, or left it other than by being deleted.
enum class OwnershipChange : uint8_t {
  // Loaded from a checkpoint that is known to be its latest state.
  kTakenOver,
  // Loaded from one that may not be.
  kRecovered,
  kReleased,
  // Dropped, because another server has claimed it.
  kFenced,
  kExpired,
  // It had no server, and the store has let it go.
  kOrphanExpired,
};

// Called from any thread, often with a lock held, so each must be brief.
class RecoveryObserver {
 public:
  virtual ~RecoveryObserver() = default;

  // `duration` runs from the copy to the store's answer.
  virtual void OnCheckpoint(size_t bytes, std::chrono::nanoseconds duration) = 0;
  virtual void OnCheckpointFailure(const std::string& session, const absl::Status& cause) = 0;

  virtual void OnOwnershipChange(const std::string& session, OwnershipChange change) = 0;
  // A checkpoint could not be loaded.
  virtual void OnRecoveryFailure(const std::string& session, const absl::Status& cause) = 0;
};

}  // namespace posewire
