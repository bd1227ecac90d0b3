#include "server/transport/call_queues.h"

#include <algorithm>
#include <utility>

#include "common/thread.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Further calls wait inside gRPC until one of these has been taken up.
constexpr int kRequestedAtOnce = 16;

unsigned ThreadsFor(unsigned cores_each, unsigned least, unsigned most) {
  return std::clamp(std::thread::hardware_concurrency() / cores_each, least, most);
}

}  // namespace

CallQueues::CallQueues(grpc::ServerBuilder& builder, std::vector<StreamMethod> streams,
                       ConnectionTable& connections, NewCallHandler new_handler,
                       OnRefused on_refused)
    : streams_(std::move(streams)),
      connections_(connections),
      new_handler_(std::move(new_handler)),
      on_refused_(std::move(on_refused)) {
  builder.RegisterAsyncGenericService(&generic_);
  if (!streams_.empty()) stream_queue_ = builder.AddCompletionQueue();
  // Each has one thread. In gRPC 1.51 the task of reading sockets stays among the threads of one
  // queue while any is idle, so this keeps it with the streams, and a step is read where it runs.
  call_queues_.resize(streams_.empty() ? 1 : ThreadsFor(4, 1, 8));
  for (auto& queue : call_queues_) queue = builder.AddCompletionQueue();
}

absl::Status CallQueues::Start() {
  // One of them may be running a step.
  for (unsigned left = stream_queue_ ? ThreadsFor(2, 2, 16) : 0; left > 0; --left) {
    POSEWIRE_RETURN_IF_ERROR(AddThread(*stream_queue_));
  }
  for (const auto& queue : call_queues_) {
    POSEWIRE_RETURN_IF_ERROR(AddThread(*queue));
    for (int i = 0; i < kRequestedAtOnce; ++i) {
      RequestCall(nullptr, *queue);
      for (const StreamMethod& stream : streams_) RequestCall(&stream, *queue);
    }
  }
  return absl::OkStatus();
}

void CallQueues::Stop() {
  if (std::exchange(stopped_, true)) return;
  {
    const MutexLock lock(mutex_);
    while (calls_ > 0) all_gone_.Wait(mutex_);
  }
  if (stream_queue_) stream_queue_->Shutdown();
  for (const auto& queue : call_queues_) queue->Shutdown();
  for (std::thread& thread : threads_) {
    if (thread.joinable()) thread.join();
  }
}

absl::Status CallQueues::AddThread(grpc::CompletionQueue& queue) {
  return StartThread(threads_.emplace_back(), [&queue] {
    void* tag = nullptr;
    bool ok = false;
    while (queue.Next(&tag, &ok)) static_cast<const ServerCall::Event*>(tag)->Happen(ok);
  });
}

void CallQueues::RequestCall(const StreamMethod* stream, grpc::ServerCompletionQueue& queue) {
  {
    const MutexLock lock(mutex_);
    ++calls_;
  }
  auto* call = new ServerCall(*this, stream != nullptr ? stream->path : "",
                              [this, stream, &queue] { RequestCall(stream, queue); });
  if (stream != nullptr) {
    stream->request(&call->context_, &call->stream_, stream_queue_.get(), &queue, &call->arrived_);
  } else {
    generic_.RequestCall(&call->context_, &call->stream_, &queue, &queue, &call->arrived_);
  }
}

void CallQueues::NoteCallGone() {
  const MutexLock lock(mutex_);
  if (--calls_ == 0) all_gone_.SignalAll();
}

}  // namespace posewire
