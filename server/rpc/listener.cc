#include "server/rpc/listener.h"

#include <grpc/health/v1/health.grpc.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <ctime>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "engine/sessions/observer.h"
#include "posewire/v1/service.grpc.pb.h"
#include "server/rpc/health.h"
#include "server/rpc/service.h"
#include "server/telemetry/log.h"
#include "server/transport/acceptor.h"
#include "server/transport/call_queues.h"

namespace posewire {
namespace {

// Reflection takes a thread for each open stream.
constexpr int kMostReflectionThreads = 16;

// `buffer_bytes` bounds the messages that gRPC has begun to receive.
std::unique_ptr<grpc::ServerBuilder> NewBuilder(uint64_t buffer_bytes) {
  static std::once_flag once;
  std::call_once(once, grpc::reflection::InitProtoReflectionServerBuilderPlugin);
  auto builder = std::make_unique<grpc::ServerBuilder>();
  builder->SetResourceQuota(
      grpc::ResourceQuota().Resize(buffer_bytes).SetMaxThreads(kMostReflectionThreads));
  // gRPC would inflate a message to any size before it looked at a limit.
  builder->SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder->SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Clients may ping as often as they like, to find a dead server quickly.
  builder->AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder->AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  // The server's own pings free the streams of clients that have vanished.
  builder->AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder->AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder->AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
  // Past 1,000 calls that it has not yet handed over, a recent gRPC would cancel anyone's.
  constexpr int kMostPendingCalls = 65'536;
  builder->AddChannelArgument("grpc.server.max_pending_requests", kMostPendingCalls);
  builder->AddChannelArgument("grpc.server.max_pending_requests_hard_limit", kMostPendingCalls);
  return builder;
}

}  // namespace

// Counts each refusal, and logs one a second.
class RefusalReporter {
 public:
  explicit RefusalReporter(Observer& observer) : observer_(observer) {}

  void Report(const char* message, const std::string& peer, const absl::Status& why) {
    observer_.OnLimitPassed(ToError(why).limit());
    const std::time_t now = std::time(nullptr);
    if (last_logged_.exchange(now) == now) return;
    Log(LogLevel::kWarning, message, {{"peer", peer}, {"error", std::string(why.message())}});
  }

 private:
  Observer& observer_;
  std::atomic<std::time_t> last_logged_ = 0;
};

struct Listener::Options {
  std::unique_ptr<grpc::ServerBuilder> builder;
  std::shared_ptr<grpc::ServerCredentials> tls;
  // Null on the health port.
  Service* service;
  ConnectionOptions connections;
  Health& health;
  Observer& observer;
};

// Each uses only those above it.
struct Listener::Parts {
  explicit Parts(Observer& observer) : calls_refused(observer), connections_ended(observer) {}

  RefusalReporter calls_refused;
  RefusalReporter connections_ended;
  std::optional<ConnectionTable> connections;
  grpc::health::v1::Health::Service health_listing;
  StreamService<v1::PosewireService::Service> api{
      *v1::ServerInfo::descriptor()->file()->service(0)};
  std::optional<CallQueues> queues;
  std::unique_ptr<grpc::Server> server;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> inlet;
  std::optional<Acceptor> acceptor;
};

Listener::Listener(Address address) : address_(std::move(address)) {}

Listener::~Listener() { Close({}); }

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForCalls(
    const Address& address, const std::shared_ptr<grpc::ServerCredentials>& tls, Service& service,
    const Limits& limits, Health& health, Observer& observer) {
  // This is a last resort, which cancels calls without regard to whose fault it is.
  auto builder = NewBuilder(limits.buffered_bytes + 2 * limits.message_bytes + 256 * kMebibyte);
  // gRPC too checks only a message that has come whole. Calls do it themselves, to name the limit.
  builder->SetMaxReceiveMessageSize(-1);
  builder->SetMaxSendMessageSize(-1);
  return Open(address, {std::move(builder), tls, &service, {.limits = limits}, health, observer});
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForHealth(const Address& address,
                                                              Health& health, Observer& observer) {
  auto builder = NewBuilder(64 * kMebibyte);
  builder->SetMaxReceiveMessageSize(4096);
  // A probe is brief, and must not wait behind connections that say nothing.
  const ConnectionOptions connections{.limits = {.connections = 16},
                                      .least_idle_time = std::chrono::milliseconds(20)};
  return Open(address, {std::move(builder), nullptr, nullptr, connections, health, observer});
}

void Listener::Close(std::chrono::milliseconds grace) {
  if (parts_ == nullptr) return;
  parts_->acceptor.reset();
  // Without a deadline this would wait for as long as any client kept a stream open.
  if (parts_->server) parts_->server->Shutdown(std::chrono::system_clock::now() + grace);
  parts_->queues->Stop();
  parts_.reset();
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::Open(const Address& address, Options options) {
  const std::string failure = "cannot listen on " + address.Text();
  POSEWIRE_RETURN_IF_ERROR(CheckCanListen(address).status());
  std::unique_ptr<Listener> listener(new Listener(address));
  absl::StatusOr<std::vector<Descriptor>> sockets = Listen(address.host, listener->address_.port);
  if (!sockets.ok()) {
    return Failure(Reason::kCannotListen, "",
                   failure + ": " + std::string(sockets.status().message()));
  }

  listener->parts_ = std::make_unique<Parts>(options.observer);
  Parts& parts = *listener->parts_;
  options.connections.on_ended = [&parts](const Peer& peer, const absl::Status& why) {
    parts.connections_ended.Report("connection closed", peer.host + " port " + peer.port, why);
  };
  parts.connections.emplace(options.connections);

  grpc::ServerBuilder& builder = *options.builder;
  Service* const service = options.service;
  Health& health = options.health;
  // Reflection lists only generated services. This one is bound to a host that cannot exist, and
  // implements nothing.
  builder.RegisterService("listing.invalid", &parts.health_listing);
  if (service != nullptr) builder.RegisterService(&parts.api);
  parts.queues.emplace(
      builder, service != nullptr ? parts.api.streams() : std::vector<StreamMethod>(),
      *parts.connections,
      [service, &health](ServerCall& call) {
        std::unique_ptr<CallHandler> handler = health.NewHandler(call);
        if (handler == nullptr && service != nullptr) handler = service->NewHandler(call);
        return handler;
      },
      [&parts](const std::string& peer, const absl::Status& why) {
        parts.calls_refused.Report("call refused", peer, why);
      });
  parts.inlet = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
      options.tls ? options.tls : grpc::InsecureServerCredentials());
  parts.server = builder.BuildAndStart();
  if (parts.server == nullptr) return Failure(Reason::kCannotListen, "", failure);
  POSEWIRE_RETURN_IF_ERROR(parts.queues->Start());

  const auto serve = [&parts, listening = sockets->front().number()](Descriptor socket) {
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
    connection.listener_fd = listening;
    connection.fd = socket.Release();
    parts.inlet->HandleNewConnection(&connection);
  };
  const auto on_full = [service, &health](bool full) {
    if (service == nullptr) return;
    health.SetFull(full);
    Log(full ? LogLevel::kWarning : LogLevel::kInfo,
        full ? "no room for connections" : "room for connections again");
  };
  parts.acceptor.emplace(*std::move(sockets), *parts.connections,
                         Acceptor::Callbacks{serve, on_full});
  POSEWIRE_RETURN_IF_ERROR(parts.acceptor->Start());
  return listener;
}

}  // namespace posewire
