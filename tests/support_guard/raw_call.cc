#include "tests/support_guard/raw_call.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include "wire/status.h"

namespace posewire::test {

RawChannel OpenRawChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  return CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

struct RawCall::State {
  bool Wait() {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
};

RawCall::RawCall(const RawChannel& channel, const std::string& method, const RawOptions& options)
    : state_(std::make_unique<State>()) {
  grpc::ClientContext& context = state_->context;
  if (!options.authorization.empty()) context.AddMetadata("authorization", options.authorization);
  if (options.gzip) context.set_compression_algorithm(GRPC_COMPRESS_GZIP);
  context.set_deadline(std::chrono::system_clock::now() + options.timeout);
  const std::string path =
      method.starts_with('/') ? method : "/posewire.v1.PosewireService/" + method;
  state_->stream = grpc::GenericStub(channel).PrepareCall(&context, path, &state_->queue);
  state_->stream->StartCall(this);
  state_->Wait();
}

RawCall::~RawCall() { Cancel(); }

void RawCall::Write(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  state_->stream->Write(grpc::ByteBuffer(&slice, 1), this);
  state_->Wait();
}

void RawCall::WritesDone() {
  state_->stream->WritesDone(this);
  state_->Wait();
}

bool RawCall::Read(std::string* bytes) {
  grpc::ByteBuffer reply;
  state_->stream->Read(&reply, this);
  if (!state_->Wait()) return false;
  grpc::Slice slice;
  if (bytes != nullptr && reply.DumpToSingleSlice(&slice).ok()) {
    bytes->assign(slice.begin(), slice.end());
  }
  return true;
}

void RawCall::Cancel() { state_->context.TryCancel(); }

absl::Status RawCall::Finish(std::string* replies) {
  for (std::string reply; Read(&reply);) {
    if (replies != nullptr) *replies += reply;
  }
  grpc::Status status;
  state_->stream->Finish(&status, this);
  state_->Wait();
  return FromGrpcStatus(status).value_or(
      absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message()));
}

absl::Status CallOnce(const RawChannel& channel, const std::string& method,
                      const std::string& request, const RawOptions& options, std::string* replies) {
  RawCall call(channel, method, options);
  call.Write(request);
  call.WritesDone();
  return call.Finish(replies);
}

}  // namespace posewire::test
