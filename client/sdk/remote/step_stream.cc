#include "client/sdk/remote/step_stream.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <array>
#include <string>
#include <tuple>

namespace posewire {

grpc::Slice SerialiseStep(const v1::StepRequest& request) {
  grpc_slice bytes = grpc_slice_malloc(request.ByteSizeLong());
  std::ignore = request.SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
  return {bytes, grpc::Slice::STEAL_REF};
}

StepStream::StepStream(Connection& connection) : connection_(connection) {
  connection.Authorize(context_);
  // gRPC may keep a pointer to it.
  static const std::string kMethod = "/posewire.v1.PosewireService/StepStream";
  call_ = grpc::TemplatedGenericStub<grpc::ByteBuffer, v1::StepResponse>(connection.line()->channel)
              .PrepareCall(&context_, kMethod, &queue_);
  call_->StartCall(this);
  Await();
}

StepStream::~StepStream() {
  if (ended_) return;
  context_.TryCancel();
  std::ignore = Finish();
}

bool StepStream::Write(const grpc::Slice& request, uint64_t sequence, uint64_t epoch) {
  // Of two values for one field, protobuf takes the later.
  v1::StepRequest numbers;
  numbers.set_sequence(sequence);
  numbers.set_epoch(epoch);
  const std::array<grpc::Slice, 2> parts = {request, SerialiseStep(numbers)};
  call_->Write(grpc::ByteBuffer(parts.data(), parts.size()), this);
  return Await();
}

absl::Status StepStream::Read(v1::StepResponse* reply) {
  call_->Read(reply, this);
  if (Await()) return absl::OkStatus();
  const grpc::Status status = Finish();
  return connection_.Explain(status.ok() ? grpc::Status(grpc::UNAVAILABLE, "the stream ended")
                                         : status);
}

bool StepStream::Await() {
  void* tag = nullptr;
  bool ok = false;
  return queue_.Next(&tag, &ok) && ok;
}

grpc::Status StepStream::Finish() {
  ended_ = true;
  grpc::Status status;
  call_->Finish(&status, this);
  Await();
  return status;
}

}  // namespace posewire
