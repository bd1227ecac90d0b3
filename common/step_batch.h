// The rules of a batch of steps, for whoever takes or sends one.
#pragma once

#include "absl/status/status.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

inline constexpr int kMostBatchSteps = 1024;

// What refuses a batch as a whole. Its steps are checked one by one, as they are made.
absl::Status CheckBatch(const v1::StepBatchRequest& batch);

// Makes `reply` that of a step which failed.
void SetStepError(const absl::Status& failure, v1::StepResponse* reply);

}  // namespace posewire
