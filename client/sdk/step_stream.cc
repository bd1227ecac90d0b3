#include "client/sdk/step_stream.h"

#include <grpcpp/channel.h>

#include <array>
#include <tuple>

namespace posewire {

grpc::Slice SerialiseStep(const v1::StepRequest& request) {
  grpc_slice bytes = grpc_slice_malloc(request.ByteSizeLong());
  request.SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
  return {bytes, grpc::Slice::STEAL_REF};
}

StepStream::StepStream(Connection& connection) : connection_(connection) {
  connection.Authorize(context_);
  const grpc::internal::RpcMethod method("/posewire.v1.PosewireService/StepStream",
                                         grpc::internal::RpcMethod::BIDI_STREAMING);
  call_.reset(grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, v1::StepResponse>::Create(
      &connection.channel(), method, &context_));
}

StepStream::~StepStream() {
  if (ended_) return;
  context_.TryCancel();
  std::ignore = call_->Finish();
}

bool StepStream::Write(const grpc::Slice& request, uint64_t sequence, uint64_t epoch) {
  // Of two values for one field, protobuf takes the later.
  v1::StepRequest numbers;
  numbers.set_sequence(sequence);
  numbers.set_epoch(epoch);
  const std::array<grpc::Slice, 2> parts = {request, SerialiseStep(numbers)};
  return call_->Write(grpc::ByteBuffer(parts.data(), parts.size()));
}

absl::Status StepStream::Read(v1::StepResponse* reply) {
  if (call_->Read(reply)) return absl::OkStatus();
  ended_ = true;
  const grpc::Status status = call_->Finish();
  return connection_.Explain(status.ok() ? grpc::Status(grpc::UNAVAILABLE, "the stream ended")
                                         : status);
}

}  // namespace posewire
