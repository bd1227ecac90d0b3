// Makes the steps of one StepBatch request.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "common/mutex.h"
#include "engine/engine.h"
#include "engine/limits/call_scope.h"
#include "server/rpc/route.h"

namespace posewire {

// Spreads the steps over the cores that are free. Each reply is serialised as soon as it is made,
// so a batch holds only the bytes that it will send. It must run inside the call's CallScope.
class BatchRunner {
 public:
  BatchRunner(Engine& engine, const Route& route, Telemetry& telemetry, const Arrival& arrival)
      : engine_(engine), route_(route), telemetry_(telemetry), arrival_(arrival) {}

  absl::Status Run(const v1::StepBatchRequest& batch, grpc::ByteBuffer* bytes);

 private:
  // The part of a serialised StepBatchResponse that has these steps' replies.
  std::string RunSteps(const v1::StepBatchRequest& batch, int first, int end);
  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply);
  absl::Status CheckWanted();
  // Fails once the replies so far leave no room for another.
  absl::Status CheckRoom();

  Engine& engine_;
  const Route& route_;
  Telemetry& telemetry_;
  const Arrival& arrival_;
  std::atomic<uint64_t> reply_bytes_ = 0;

  // A call's checks, and its principal, are for one thread at a time.
  Mutex mutex_;
  const std::function<absl::Status()> check_wanted_ ABSL_GUARDED_BY(mutex_) =
      CallScope::CurrentCheck();
  Reservation memory_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
