// A call of StepStream that takes requests as bytes, so that the same bytes can be kept for a
// replay.
#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>

#include <cstdint>
#include <memory>

#include "client/sdk/remote/connection.h"

namespace posewire {

// Copies of the result share its bytes.
grpc::Slice SerialiseStep(const v1::StepRequest& request);

// After a failure it has ended, and must not be used again. Not thread-safe.
class StepStream {
 public:
  explicit StepStream(Connection& connection);
  ~StepStream();
  StepStream(const StepStream&) = delete;
  StepStream& operator=(const StepStream&) = delete;

  // `sequence`, unless it is 0, and `epoch` take the place of the request's own. False if the
  // stream has ended, and then Read() says why.
  bool Write(const grpc::Slice& request, uint64_t sequence, uint64_t epoch);

  absl::Status Read(v1::StepResponse* reply);

 private:
  // Waits for the operation that was started last, and says whether it succeeded.
  bool Await();
  grpc::Status Finish();

  Connection& connection_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<grpc::ByteBuffer, v1::StepResponse>> call_;
  bool ended_ = false;
};

}  // namespace posewire
