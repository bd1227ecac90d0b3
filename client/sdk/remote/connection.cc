#include "client/sdk/remote/connection.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <optional>
#include <utility>

#include "client/sdk/remote/credentials.h"
#include "core/base/outcome.h"
#include "google/protobuf/empty.pb.h"
#include "google/protobuf/wrappers.pb.h"
#include "wire/channel.h"
#include "wire/status.h"

namespace posewire {
namespace {

// Many sessions hear at once that their server is stopping, and one new connection serves them all.
constexpr auto kShortestLineLife = std::chrono::milliseconds(100);
constexpr auto kLookUpInterval = std::chrono::seconds(1);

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
      line_(NewLine()) {}

std::shared_ptr<Connection::Line> Connection::line() const {
  const MutexLock lock(mutex_);
  return line_;
}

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
    if (HasReason(*own, Reason::kShuttingDown)) Redial(kShortestLineLife);
    return *own;
  }
  // A proxy that loses its server resets the streams, or ends them without a status.
  if (code == absl::StatusCode::kUnavailable || code == absl::StatusCode::kCancelled ||
      code == absl::StatusCode::kDeadlineExceeded || code == absl::StatusCode::kInternal ||
      code == absl::StatusCode::kUnknown) {
    // gRPC waits ever longer before it again looks up a name that was missing. A new channel does
    // so at once.
    if (line()->channel->GetState(false) == GRPC_CHANNEL_TRANSIENT_FAILURE) Redial(kLookUpInterval);
    return Failure(Reason::kServerUnreachable, "",
                   "cannot reach a Posewire server at " + address_ + ": " +
                       LastCause(status.error_message()) +
                       TlsHint(options_, status.error_message()));
  }
  const std::string cause = code == absl::StatusCode::kUnimplemented
                                ? "it does not have this call, so it is older or not Posewire"
                                : status.error_message();
  return FromError(ToError({code, "a call to the server at " + address_ + " failed: " + cause}));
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
      grpc::TemplatedGenericStub<google::protobuf::Empty, google::protobuf::Int32Value>(
          line()->channel)
          .PrepareUnaryCall(&context, "/grpc.health.v1.Health/Check", whole_server, &queue);
  call->StartCall();
  call->Finish(&state, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  POSEWIRE_RETURN_IF_ERROR(Explain(status));
  if (state.value() == kServing) return absl::OkStatus();
  return Failure(Reason::kNotServing, "", "the server at " + address_ + " is not serving");
}

std::shared_ptr<Connection::Line> Connection::NewLine() const {
  using std::chrono::milliseconds;
  // Between calls gRPC reads the socket only every 5 s, so a ping's answer may lie there that long.
  return std::make_shared<Line>(OpenChannel(address_, credentials_.value_or(nullptr),
                                            {.connect_timeout = options_.connect_timeout,
                                             .longest_back_off = milliseconds(250),
                                             .ping_after = milliseconds(2000),
                                             .ping_timeout = milliseconds(7000),
                                             .tls_name = options_.tls_server_name}));
}

// A server keeps its connections until it has handed over its last session. Behind a balancer of
// connections, such as a Kubernetes Service, only a new one reaches another server before then.
void Connection::Redial(std::chrono::milliseconds least_age) {
  const MutexLock lock(mutex_);
  if (std::chrono::steady_clock::now() - line_->opened >= least_age) line_ = NewLine();
}

absl::Status Connection::CutOff() const {
  return Failure(Reason::kFileCutOff, "",
                 "the download from " + address_ + " is not of the size that it announced");
}

}  // namespace posewire
