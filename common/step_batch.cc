#include "common/step_batch.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {

absl::Status CheckBatch(const v1::StepBatchRequest& batch) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(batch));
  if (batch.steps_size() > kMostBatchSteps) {
    return InvalidField("steps", absl::StrCat("there are ", batch.steps_size(),
                                              ", but a batch takes at most ", kMostBatchSteps));
  }
  std::vector<std::string_view> sessions;
  sessions.reserve(batch.steps_size());
  for (const v1::StepRequest& step : batch.steps()) sessions.emplace_back(step.session());
  std::ranges::sort(sessions);
  const auto twice = std::ranges::adjacent_find(sessions);
  if (twice == sessions.end()) return absl::OkStatus();
  return InvalidField("steps",
                      "session " + Quoted(*twice) + " has two, but a batch takes one for each");
}

void SetStepError(const absl::Status& failure, v1::StepResponse* reply) {
  reply->Clear();
  *reply->mutable_error() = ToError(failure);
}

}  // namespace posewire
