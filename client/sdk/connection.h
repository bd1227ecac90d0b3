// The remote client's line to a server, with the shapes of call that it makes.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "posewire/client.h"
#include "posewire/v1/service.grpc.pb.h"
#include "server/engine/transfer.h"

namespace posewire {

// Thread-safe.
class Connection {
 public:
  using Stub = v1::PosewireService::Stub;

  Connection(std::string address, const RemoteOptions& options);
  ~Connection();

  Stub& stub() { return stub_; }

  // The server's own failure, or else one that names the address.
  absl::Status Explain(const grpc::Status& status) const;

  absl::Status CheckHealth();

  // Over a stream that is kept for the next step, one for each thread that steps at a time.
  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply);

  template <typename Request, typename Reply>
  absl::StatusOr<Reply> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                          Reply*),
                             const Request& request) {
    grpc::ClientContext context;
    Reply reply;
    POSEWIRE_RETURN_IF_ERROR(Explain((stub_.*method)(&context, request, &reply)));
    return reply;
  }

  // `message` has the first message's other fields.
  template <typename Request, typename Reply>
  absl::StatusOr<Reply> Send(
      std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*, Reply*),
      Request message, std::string_view bytes, const TransferProgress& progress) {
    grpc::ClientContext context;
    Reply reply;
    const auto writer = (stub_.*method)(&context, &reply);
    message.mutable_chunk()->set_total_size(bytes.size());
    for (size_t sent = 0; message.has_chunk() || sent < bytes.size(); message.Clear()) {
      const std::string_view piece = bytes.substr(sent, kChunkSize);
      message.mutable_chunk()->mutable_data()->assign(piece);
      if (!writer->Write(message)) break;
      sent += piece.size();
      if (progress) progress(sent, bytes.size());
    }
    writer->WritesDone();
    POSEWIRE_RETURN_IF_ERROR(Explain(writer->Finish()));
    return reply;
  }

  template <typename Request>
  absl::Status Receive(std::unique_ptr<grpc::ClientReader<v1::Chunk>> (Stub::*method)(
                           grpc::ClientContext*, const Request&),
                       const Request& request, const ChunkSink& sink) {
    grpc::ClientContext context;
    return Drain(context, *(stub_.*method)(&context, request), sink);
  }

 private:
  struct StepStream;

  absl::Status Drain(grpc::ClientContext& context, grpc::ClientReader<v1::Chunk>& reader,
                     const ChunkSink& sink) const;
  std::unique_ptr<StepStream> TakeIdleStream();

  std::string address_;
  RemoteOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  Stub stub_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<StepStream>> idle_streams_;
};

}  // namespace posewire
