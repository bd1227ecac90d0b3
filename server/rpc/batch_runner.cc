#include "server/rpc/batch_runner.h"

#include <algorithm>
#include <array>
#include <string>
#include <tuple>

#include "common/step_batch.h"
#include "core/base/status.h"
#include "google/protobuf/arena.h"

namespace posewire {
namespace {

// Fewer steps of a match take less time than waking a thread does.
constexpr int kLeastStepsInPart = 4;
// Holds the reply to a typical match's step.
constexpr size_t kReplyArenaBytes = 16 << 10;
// The quota hears of replies in steps of this size.
constexpr uint64_t kUnreservedReplyBytes = 512 << 10;

}  // namespace

absl::Status BatchRunner::Run(const v1::StepBatchRequest& batch, grpc::ByteBuffer* bytes) {
  POSEWIRE_RETURN_IF_ERROR(CheckBatch(batch));
  Executor& executor = engine_.workers().executor();
  const int steps = batch.steps_size();
  const int parts = std::clamp(steps / kLeastStepsInPart, 1, executor.width());
  std::vector<grpc::Slice> slices(parts);
  executor.Run(parts, [&](int part) {
    auto* replies =
        new std::string(RunSteps(batch, steps * part / parts, steps * (part + 1) / parts));
    slices[part] = grpc::Slice(
        replies->data(), replies->size(),
        [](void* owner) { delete static_cast<std::string*>(owner); }, replies);
  });
  grpc::ByteBuffer(slices.data(), slices.size()).Swap(bytes);
  return absl::OkStatus();
}

std::string BatchRunner::RunSteps(const v1::StepBatchRequest& batch, int first, int end) {
  alignas(std::max_align_t) std::array<char, kReplyArenaBytes> block;
  google::protobuf::Arena arena(block.data(), block.size());
  std::string bytes;
  for (int i = first; i < end; ++i) {
    // Serialised messages, joined, are one message with all their lists' items.
    v1::StepBatchResponse* one = v1::StepBatchResponse::default_instance().New(&arena);
    v1::StepResponse* reply = one->add_replies();
    const CallScope scope(route_.host.quota, [this] { return CheckWanted(); });
    if (const absl::Status status = Step(batch.steps(i), reply); !status.ok()) {
      SetStepError(status, reply);
      const MutexLock lock(mutex_);
      const auto& holder = arrival_.principal.holder;
      route_.meter.ObserveOutcome(status, arrival_.peer, holder ? holder->name : "");
    }
    const size_t before = bytes.size();
    std::ignore = one->AppendToString(&bytes);
    reply_bytes_ += bytes.size() - before;
    arena.Reset();
  }
  return bytes;
}

absl::Status BatchRunner::Step(const v1::StepRequest& request, v1::StepResponse* reply) {
  POSEWIRE_RETURN_IF_ERROR(CheckWanted());
  POSEWIRE_RETURN_IF_ERROR(CheckRoom());
  StepTimings timings{};
  POSEWIRE_RETURN_IF_ERROR(engine_.Step(request, reply, &timings));
  if (!reply->has_attachment()) telemetry_.ObserveStep(arrival_.queue_ns, timings);
  return absl::OkStatus();
}

absl::Status BatchRunner::CheckWanted() {
  const MutexLock lock(mutex_);
  return check_wanted_();
}

absl::Status BatchRunner::CheckRoom() {
  const uint64_t bytes = reply_bytes_;
  const Quota& quota = route_.host.quota;
  POSEWIRE_RETURN_IF_ERROR(
      quota.limits().Check(&Limits::reply_bytes, "", "the batch's reply", bytes, "bytes already"));
  // A string that grows holds up to twice its size.
  const MutexLock lock(mutex_);
  if (2 * bytes <= memory_.amount() + kUnreservedReplyBytes) return absl::OkStatus();
  return quota.ReserveWorkingMemory(memory_, 2 * bytes);
}

}  // namespace posewire
