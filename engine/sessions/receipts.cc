#include "engine/sessions/receipts.h"

namespace posewire {

void Receipts::NoteReplaced() {
  const MutexLock lock(mutex_);
  ++replacements_;
}

uint64_t Receipts::replacements() const {
  const MutexLock lock(mutex_);
  return replacements_;
}

void Receipts::ForgetCheckpoint() {
  const MutexLock lock(mutex_);
  checkpoint_.reset();
}

void Receipts::NoteCheckpoint(const SessionCopy& copy) {
  const MutexLock lock(mutex_);
  if (copy.replacements != replacements_) return;
  v1::Receipt& receipt = checkpoint_.emplace();
  receipt.set_checkpoint_sequence(copy.info.sequence());
  receipt.set_checkpoint_hash(copy.checkpoint.snapshot().hash());
}

void Receipts::NoteGraphs(const ResolvedGraphs& graphs) {
  named_graphs_.clear();
  for (const auto& [reference, graph] : graphs.by_reference()) {
    if (reference == graph->id()) continue;
    v1::NamedGraph& named = named_graphs_.emplace_back();
    named.set_name(reference);
    named.set_id(graph->id());
  }
}

void Receipts::AddTo(v1::StepResponse* reply, const MessageSession& session) {
  // A hash costs about as much as a step's update.
  constexpr uint64_t kStepsPerHash = 16;
  if (const MutexLock lock(mutex_); checkpoint_) {
    *reply->mutable_receipt() = *checkpoint_;
    checkpoint_.reset();
  }
  if (named_graphs_.empty() && reply->sequence() % kStepsPerHash != 0) return;
  v1::Receipt& receipt = *reply->mutable_receipt();
  receipt.set_hash(reply->hash().empty() ? session.Hash() : reply->hash());
  receipt.mutable_graphs()->Add(named_graphs_.begin(), named_graphs_.end());
}

}  // namespace posewire
