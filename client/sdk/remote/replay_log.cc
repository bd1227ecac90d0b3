#include "client/sdk/remote/replay_log.h"

#include <algorithm>
#include <utility>

#include "client/sdk/remote/step_stream.h"
#include "core/runtime/base/hash.h"

namespace posewire {
namespace {

// Notes the value if there is none. False if there is another.
template <typename Value>
bool Agrees(std::optional<Value>& known, const Value& value) {
  if (!known) known = value;
  return *known == value;
}

std::string* GraphReference(v1::Command& command) {
  if (command.has_spawn()) return command.mutable_spawn()->mutable_graph();
  return command.has_swap_graph() ? command.mutable_swap_graph()->mutable_graph() : nullptr;
}

}  // namespace

ReplayLog::ReplayLog(uint64_t sequence, const std::string& hash, size_t max_bytes)
    : base_(sequence), checkpoint_(sequence), max_bytes_(max_bytes) {
  NoteHash(sequence, hash);
}

void ReplayLog::Append(grpc::Slice request) {
  bytes_ += request.size() + sizeof(Entry);
  steps_.push_back({.request = std::move(request)});
  while (bytes_ > max_bytes_) DropOldest();
}

bool ReplayLog::NoteReply(const v1::StepResponse& reply) {
  const uint64_t sequence = reply.sequence();
  const v1::Receipt& receipt = reply.receipt();
  bool same = NoteHash(sequence, reply.hash()) && NoteHash(sequence, receipt.hash());
  if (sequence > base_ && sequence <= last()) {
    Entry& step = Step(sequence);
    same &= Agrees(step.outline, Outline{.tick = reply.tick(),
                                         .events = reply.events_size(),
                                         .command_errors = reply.command_errors_size()});
    if (!receipt.graphs().empty()) NameGraphsById(step, receipt);
  }
  if (!receipt.has_checkpoint_sequence()) return same;
  same &= NoteHash(receipt.checkpoint_sequence(), receipt.checkpoint_hash());
  if (receipt.checkpoint_sequence() > checkpoint_) {
    while (base_ < checkpoint_ && !steps_.empty()) DropOldest();
    checkpoint_ = receipt.checkpoint_sequence();
  }
  return same;
}

bool ReplayLog::NoteHash(uint64_t sequence, const std::string& hash) {
  if (hash.empty() || sequence < base_ || sequence > last()) return true;
  // As a number, it takes no memory of its own.
  return Agrees(sequence == base_ ? base_hash_ : Step(sequence).hash, HashText(hash));
}

void ReplayLog::ForgetHashes() {
  base_hash_.reset();
  for (Entry& step : steps_) step.hash.reset();
}

void ReplayLog::NameGraphsById(Entry& step, const v1::Receipt& receipt) {
  v1::StepRequest request;
  if (!request.ParseFromArray(step.request.begin(), static_cast<int>(step.request.size()))) return;
  for (v1::Command& command : *request.mutable_commands()) {
    std::string* reference = GraphReference(command);
    if (reference == nullptr) continue;
    const auto named = std::ranges::find(receipt.graphs(), *reference, &v1::NamedGraph::name);
    if (named != receipt.graphs().end()) *reference = named->id();
  }
  bytes_ -= step.request.size();
  step.request = SerialiseStep(request);
  bytes_ += step.request.size();
}

void ReplayLog::DropOldest() {
  bytes_ -= steps_.front().request.size() + sizeof(Entry);
  base_hash_ = steps_.front().hash;
  ++base_;
  steps_.pop_front();
}

}  // namespace posewire
