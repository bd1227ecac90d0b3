// Replies that are used again, because fresh memory for a crowd's poses costs as much as posing it.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "common/mutex.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

// Whether its packed poses fill at least half of their buffers. If not, sending them from there
// would pin far more memory than the reply is counted for.
bool FillsItsBuffers(const v1::StepResponse& reply);

// Make it with std::make_shared: replies keep it alive. Thread-safe.
class ReplyPool : public std::enable_shared_from_this<ReplyPool> {
 public:
  // Idle replies hold at most this many bytes of poses between them.
  explicit ReplyPool(size_t most_bytes) : most_bytes_(most_bytes) {}

  // The reply that came back last, with its old poses, or else a new one. It comes back when its
  // last owner lets go, on any thread.
  std::shared_ptr<v1::StepResponse> Take();

 private:
  struct Idle {
    std::unique_ptr<v1::StepResponse> reply;
    size_t bytes = 0;
  };

  void Keep(std::unique_ptr<v1::StepResponse> reply);

  const size_t most_bytes_;
  Mutex mutex_;
  std::vector<Idle> idle_ ABSL_GUARDED_BY(mutex_);
  size_t idle_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace posewire
