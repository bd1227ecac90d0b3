#include "client/sdk/remote/batch_stepper.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "common/step_batch.h"

namespace posewire {

absl::Status BatchStepper::Step(const v1::StepBatchRequest& request, v1::StepBatchResponse* reply) {
  POSEWIRE_RETURN_IF_ERROR(CheckBatch(request));
  const auto& steps = request.steps();
  // A new writer may wait for others to retire, so none is held until all have been found.
  std::vector<std::shared_ptr<SessionWriter>> writers;
  writers.reserve(steps.size());
  for (const v1::StepRequest& step : steps) writers.push_back(writers_.Use(step.session()));
  // Taken in one order by all, so that two batches never wait for each other in a circle.
  std::vector<int> order(steps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return writers[i].get(); });
  std::vector<std::optional<SessionWriter::Turn>> turns(steps.size());
  for (const int i : order) turns[i].emplace(*writers[i], steps[i]);

  std::string batch;
  std::vector<int> sent;
  for (int i = 0; i < steps.size(); ++i) {
    if (turns[i]->JoinBatch(batch)) sent.push_back(i);
  }
  const bool answered = !sent.empty() && Exchange(batch, static_cast<int>(sent.size()), reply);
  if (!answered) reply->Clear();
  auto& replies = *reply->mutable_replies();
  while (replies.size() < steps.size()) replies.Add();
  for (int place = static_cast<int>(sent.size()); place-- > 0;) {
    replies.SwapElements(place, sent[place]);
    if (!answered) turns[sent[place]]->NoteBatchLost();
  }

  // One wait for a server or a store that is away is enough.
  bool has_waited = false;
  for (int i = 0; i < steps.size(); ++i) {
    if (has_waited) turns[i]->StopWaiting();
    const bool made = answered && std::ranges::binary_search(sent, i) && !replies[i].has_error();
    const absl::Status status = made ? turns[i]->Accept(&replies[i]) : turns[i]->Send(&replies[i]);
    has_waited = has_waited || absl::IsUnavailable(status);
    if (!status.ok()) SetStepError(status, &replies[i]);
    if (HasReason(status, Reason::kSessionNotFound)) writers_.Forget(steps[i].session());
  }
  for (auto& turn : turns) turn->ReportRecovery();
  return absl::OkStatus();
}

bool BatchStepper::Exchange(const std::string& batch, int count, v1::StepBatchResponse* reply) {
  std::unique_ptr<StepStream> stream;
  if (const MutexLock lock(mutex_); !idle_streams_.empty()) {
    stream = std::move(idle_streams_.back());
    idle_streams_.pop_back();
  }
  if (stream == nullptr) stream = std::make_unique<StepStream>(connection_, "StepBatch");
  stream->Write(grpc::Slice(batch));
  if (!stream->Read(reply).ok() || reply->replies_size() != count) return false;
  // A stream on which every step fails has probably reached a server that the sessions have left.
  if (!std::ranges::all_of(reply->replies(), &v1::StepResponse::has_error)) {
    const MutexLock lock(mutex_);
    idle_streams_.push_back(std::move(stream));
  }
  return true;
}

}  // namespace posewire
