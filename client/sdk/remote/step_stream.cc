#include "client/sdk/remote/step_stream.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <array>
#include <string>
#include <tuple>

#include "google/protobuf/io/coded_stream.h"

namespace posewire {

grpc::Slice SerialiseStep(const v1::StepRequest& request) {
  grpc_slice bytes = grpc_slice_malloc(request.ByteSizeLong());
  std::ignore = request.SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
  return {bytes, grpc::Slice::STEAL_REF};
}

// Of two values for one field, protobuf takes the later, so these go after a request.
static grpc::Slice SerialiseNumbers(uint64_t sequence, uint64_t epoch) {
  v1::StepRequest numbers;
  numbers.set_sequence(sequence);
  numbers.set_epoch(epoch);
  return SerialiseStep(numbers);
}

void AppendToBatch(const grpc::Slice& request, uint64_t sequence, uint64_t epoch,
                   std::string& batch) {
  const grpc::Slice numbers = SerialiseNumbers(sequence, epoch);
  constexpr char kTagOfSteps = v1::StepBatchRequest::kStepsFieldNumber << 3 | 2;
  std::array<uint8_t, 10> length{};
  uint8_t* const end = google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
      request.size() + numbers.size(), length.data());
  batch += kTagOfSteps;
  batch.append(length.data(), end);
  for (const grpc::Slice* part : {&request, &numbers}) {
    batch.append(reinterpret_cast<const char*>(part->begin()), part->size());
  }
}

StepStream::StepStream(Connection& connection, const std::string& rpc)
    : connection_(connection), method_("/posewire.v1.PosewireService/" + rpc) {
  connection.Authorize(context_);
  using Stub = grpc::TemplatedGenericStub<grpc::ByteBuffer, google::protobuf::Message>;
  call_ = Stub(connection.line()->channel).PrepareCall(&context_, method_, &queue_);
  call_->StartCall(this);
  Await();
}

StepStream::~StepStream() {
  if (ended_) return;
  context_.TryCancel();
  std::ignore = Finish();
}

bool StepStream::Write(const grpc::Slice& request, uint64_t sequence, uint64_t epoch) {
  const std::array<grpc::Slice, 2> parts = {request, SerialiseNumbers(sequence, epoch)};
  call_->Write(grpc::ByteBuffer(parts.data(), parts.size()), this);
  return Await();
}

bool StepStream::Write(const grpc::Slice& request) {
  call_->Write(grpc::ByteBuffer(&request, 1), this);
  return Await();
}

absl::Status StepStream::Read(google::protobuf::Message* reply) {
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
