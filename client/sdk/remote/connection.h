// The remote client's way to a server, with the shapes of call that it makes.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/mutex.h"
#include "common/transfer.h"
#include "core/base/status.h"
#include "grpcpp/security/credentials.h"
#include "posewire/client.h"
#include "posewire/v1/service.grpc.pb.h"

namespace posewire {

// Each call is made once; see retry.h. Thread-safe.
class Connection {
 public:
  using Stub = v1::PosewireService::Stub;
  template <typename Request, typename Reply>
  using Unary = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Reply*);

  // A call keeps the channel that it began on alive by itself.
  struct Line {
    explicit Line(std::shared_ptr<grpc::Channel> to) : channel(std::move(to)), stub(channel) {}

    std::shared_ptr<grpc::Channel> channel;
    Stub stub;
    std::chrono::steady_clock::time_point opened = std::chrono::steady_clock::now();
  };

  Connection(std::string address, const RemoteOptions& options);

  const RemoteOptions& options() const { return options_; }
  // Where new calls go.
  std::shared_ptr<Line> line() const;

  // Every call's context must pass through this.
  void Authorize(grpc::ClientContext& context) const;

  // The server's own failure, or else one that names the address. Once the server says that it is
  // stopping, or it has long been out of reach, later calls go on a new line.
  absl::Status Explain(const grpc::Status& status);

  // Whether a server has answered, and has not since been given up on. Only then is it waited for.
  bool expects_server() const { return expects_server_; }
  void set_expects_server(bool expected) { expects_server_ = expected; }

  absl::Status CheckHealth();

  template <typename Request, typename Reply>
  absl::StatusOr<Reply> Call(Unary<Request, Reply> method, const Request& request,
                             std::optional<std::chrono::milliseconds> timeout = std::nullopt) {
    grpc::ClientContext context;
    Authorize(context);
    if (timeout) context.set_deadline(std::chrono::system_clock::now() + *timeout);
    Reply reply;
    POSEWIRE_RETURN_IF_ERROR(Explain((line()->stub.*method)(&context, request, &reply)));
    return reply;
  }

  // `message` has the first message's other fields.
  template <typename Request, typename Reply>
  absl::StatusOr<Reply> Send(
      std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*, Reply*),
      Request message, std::string_view bytes, const TransferProgress& progress) {
    grpc::ClientContext context;
    Authorize(context);
    Reply reply;
    const auto writer = (line()->stub.*method)(&context, &reply);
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

  template <typename Request, typename Reply>
  absl::Status Receive(std::unique_ptr<grpc::ClientReader<Reply>> (Stub::*method)(
                           grpc::ClientContext*, const Request&),
                       const Request& request, const ChunkSink& sink) {
    grpc::ClientContext context;
    Authorize(context);
    const auto reader = (line()->stub.*method)(&context, request);
    std::optional<uint64_t> total;
    uint64_t received = 0;
    for (Reply reply; reader->Read(&reply);) {
      if (!total) total = reply.chunk().total_size();
      received += reply.chunk().data().size();
      if (absl::Status status = sink(reply.chunk().data(), *total); !status.ok()) {
        context.TryCancel();
        reader->Finish();
        return status;
      }
    }
    POSEWIRE_RETURN_IF_ERROR(Explain(reader->Finish()));
    return received == total.value_or(0) ? absl::OkStatus() : CutOff();
  }

  // For a download that is not of the size that it announced.
  absl::Status CutOff() const;

 private:
  std::shared_ptr<Line> NewLine() const;
  // Unless the line is younger than that.
  void Redial(std::chrono::milliseconds least_age);

  std::string address_;
  RemoteOptions options_;
  absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> credentials_;
  mutable Mutex mutex_;
  std::shared_ptr<Line> line_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> expects_server_ = false;
};

}  // namespace posewire
