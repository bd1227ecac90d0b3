#include "server/replies/reply_pool.h"

#include <utility>

namespace posewire {
namespace {

// The rest of a reply is not measured, so their number is bounded too.
constexpr size_t kMostIdleReplies = 32;

struct PoseBytes {
  size_t used = 0;
  size_t held = 0;
};

PoseBytes PoseBytesOf(const v1::StepResponse& reply) {
  PoseBytes bytes;
  for (const v1::QueryResult& result : reply.results()) {
    for (const v1::PoseBatch& batch : result.packed_poses().batches()) {
      bytes.used += batch.data().size();
      bytes.held += batch.data().capacity();
    }
  }
  return bytes;
}

}  // namespace

bool FillsItsBuffers(const v1::StepResponse& reply) {
  const PoseBytes bytes = PoseBytesOf(reply);
  return 2 * bytes.used >= bytes.held;
}

std::shared_ptr<v1::StepResponse> ReplyPool::Take() {
  std::unique_ptr<v1::StepResponse> reply;
  if (const MutexLock lock(mutex_); !idle_.empty()) {
    reply = std::move(idle_.back().reply);
    idle_bytes_ -= idle_.back().bytes;
    idle_.pop_back();
  }
  return {reply ? reply.release() : new v1::StepResponse,
          [pool = shared_from_this()](v1::StepResponse* done) {
            pool->Keep(std::unique_ptr<v1::StepResponse>(done));
          }};
}

void ReplyPool::Keep(std::unique_ptr<v1::StepResponse> reply) {
  const size_t bytes = PoseBytesOf(*reply).held;
  // One that was mostly other things would hold far more than it is counted for.
  if (std::cmp_greater(reply->GetCachedSize(), 2 * bytes)) return;
  const MutexLock lock(mutex_);
  if (idle_.size() == kMostIdleReplies || idle_bytes_ + bytes > most_bytes_) return;
  idle_.push_back({std::move(reply), bytes});
  idle_bytes_ += bytes;
}

}  // namespace posewire
