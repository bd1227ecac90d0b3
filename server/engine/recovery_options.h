// The times that govern checkpoints, leases and expiry.
#pragma once

#include <chrono>

namespace posewire {

struct RecoveryOptions {
  // How long a change may wait to be checkpointed.
  std::chrono::milliseconds checkpoint_interval = std::chrono::seconds(2);
  // A session without a call or a watcher for this long is deleted. Zero: never.
  std::chrono::milliseconds session_expiry{0};
  // An owner that has not written to a shared store for this long is taken for dead.
  std::chrono::milliseconds lease = std::chrono::seconds(3);
};

}  // namespace posewire
