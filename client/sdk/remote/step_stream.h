// A call of StepStream or StepBatch that takes requests as bytes, so that the same bytes can be
// kept for a replay.
#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>

#include <cstdint>
#include <memory>

#include <string>
#include "client/sdk/remote/connection.h"

namespace posewire {

// Copies of the result share its bytes.
grpc::Slice SerialiseStep(const v1::StepRequest& request);

// Adds a step to a serialised StepBatchRequest. The numbers are as in StepStream::Write().
void AppendToBatch(const grpc::Slice& request, uint64_t sequence, uint64_t epoch,
                   std::string& batch);

// After a failure it has ended, and must not be used again. Not thread-safe.
class StepStream {
 public:
  explicit StepStream(Connection& connection, const std::string& rpc = "StepStream");
  ~StepStream();
  StepStream(const StepStream&) = delete;
  StepStream& operator=(const StepStream&) = delete;

  // `sequence`, unless it is 0, and `epoch` take the place of the request's own. False if the
  // stream has ended, and then Read() says why.
  bool Write(const grpc::Slice& request, uint64_t sequence, uint64_t epoch);
  bool Write(const grpc::Slice& request);

  absl::Status Read(google::protobuf::Message* reply);

 private:
  // Waits for the operation that was started last, and says whether it succeeded.
  bool Await();
  grpc::Status Finish();

  Connection& connection_;
  const std::string method_;  // gRPC may keep a pointer to it.
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<grpc::ByteBuffer, google::protobuf::Message>> call_;
  bool ended_ = false;
};

}  // namespace posewire
