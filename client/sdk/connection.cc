#include "client/sdk/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <optional>
#include <utility>

#include "client/sdk/credentials.h"
#include "google/protobuf/empty.pb.h"
#include "google/protobuf/wrappers.pb.h"
#include "server/wire/status.h"

namespace posewire {
namespace {

// Without credentials, every call on it fails.
std::shared_ptr<grpc::Channel> OpenChannel(
    const std::string& address, const RemoteOptions& options,
    const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  // Despite its name, this is how long an attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   static_cast<int>(options.connect_timeout.count()));
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 250);
  // Between calls gRPC reads the socket only every 5 s, so a ping's answer may lie there that long.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 2000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 7000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Otherwise a new client would inherit an older one's wait before connecting again.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // An http_proxy that is set for downloads would get even calls to this machine.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!options.tls_server_name.empty()) arguments.SetSslTargetNameOverride(options.tls_server_name);
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

// The end of gRPC's account of a failure to connect, such as "Connection refused".
std::string LastCause(const std::string& message) {
  const size_t colon = message.rfind(": ");
  return colon == std::string::npos ? message : message.substr(colon + 2);
}

}  // namespace

Connection::Connection(std::string address, const RemoteOptions& options)
    : address_(std::move(address)),
      options_(options),
      credentials_(CredentialsFor(options)),
      channel_(OpenChannel(address_, options, credentials_.value_or(nullptr))),
      stub_(channel_) {}

void Connection::Authorize(grpc::ClientContext& context) const {
  if (options_.token.empty() || !credentials_.ok()) return;
  context.AddMetadata("authorization", "Bearer " + options_.token);
}

absl::Status Connection::Explain(const grpc::Status& status) {
  POSEWIRE_RETURN_IF_ERROR(credentials_.status());
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  const std::optional<absl::Status> own = status.ok() ? absl::OkStatus() : FromGrpcStatus(status);
  // A server that stops cancels the calls that it has not answered.
  if (own && code != absl::StatusCode::kCancelled) {
    expects_server_ = true;
    return *own;
  }
  // A proxy that loses its server resets the streams, or ends them without a status.
  if (code == absl::StatusCode::kUnavailable || code == absl::StatusCode::kCancelled ||
      code == absl::StatusCode::kDeadlineExceeded || code == absl::StatusCode::kInternal ||
      code == absl::StatusCode::kUnknown) {
    return Failure(absl::StatusCode::kUnavailable, "SERVER_UNREACHABLE", "",
                   "cannot reach a Posewire server at " + address_ + ": " +
                       LastCause(status.error_message()) +
                       TlsHint(options_, status.error_message()));
  }
  const std::string cause = code == absl::StatusCode::kUnimplemented
                                ? "it does not have this call, so it is older or not Posewire"
                                : status.error_message();
  return Failure(code, absl::StatusCodeToString(code), "",
                 "a call to the server at " + address_ + " failed: " + cause);
}

absl::Status Connection::CheckHealth() {
  // These have the wire format of the standard messages, which a game may link its own copy of.
  const google::protobuf::Empty whole_server;
  google::protobuf::Int32Value state;
  constexpr int kServing = 1;

  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + options_.connect_timeout);
  grpc::CompletionQueue queue;
  grpc::Status status;
  const auto call =
      grpc::TemplatedGenericStub<google::protobuf::Empty, google::protobuf::Int32Value>(channel_)
          .PrepareUnaryCall(&context, "/grpc.health.v1.Health/Check", whole_server, &queue);
  call->StartCall();
  call->Finish(&state, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  POSEWIRE_RETURN_IF_ERROR(Explain(status));
  if (state.value() == kServing) return absl::OkStatus();
  return Failure(absl::StatusCode::kUnavailable, "NOT_SERVING", "",
                 "the server at " + address_ + " is not serving");
}

absl::Status Connection::CutOff() const {
  return Failure(absl::StatusCode::kDataLoss, "FILE_CUT_OFF", "",
                 "the download from " + address_ + " is not of the size that it announced");
}

}  // namespace posewire
