// Steps many sessions with one message.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "client/sdk/remote/writer_table.h"

namespace posewire {

// A batch is only a short cut. Each step has its own writer's number and epoch, so one that the
// batch did not settle is safely sent again on that writer's stream, where all recovery happens.
// Thread-safe.
class BatchStepper {
 public:
  BatchStepper(Connection& connection, WriterTable& writers)
      : connection_(connection), writers_(writers) {}

  absl::Status Step(const v1::StepBatchRequest& request, v1::StepBatchResponse* reply);

 private:
  // Sends a serialised batch of `count` steps. False if their replies did not come.
  bool Exchange(const std::string& batch, int count, v1::StepBatchResponse* reply);

  Connection& connection_;
  WriterTable& writers_;
  Mutex mutex_;
  std::vector<std::unique_ptr<StepStream>> idle_streams_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
