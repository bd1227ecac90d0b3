#include "server/rpc/listener.h"

#include <grpc/health/v1/health.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <mutex>
#include <utility>

#include "core/base/status.h"
#include "posewire/v1/service.grpc.pb.h"

namespace posewire {
namespace {

// Reflection takes a thread for each open stream.
constexpr int kMostReflectionThreads = 16;

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
}

// `buffer_bytes` bounds the messages that gRPC has begun to receive.
std::unique_ptr<grpc::ServerBuilder> NewBuilder(uint64_t buffer_bytes) {
  static std::once_flag once;
  std::call_once(once, EnableHealthAndReflection);
  auto builder = std::make_unique<grpc::ServerBuilder>();
  builder->SetResourceQuota(
      grpc::ResourceQuota().Resize(buffer_bytes).SetMaxThreads(kMostReflectionThreads));
  // gRPC would inflate a message to any size before it looked at a limit.
  builder->SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder->SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Otherwise a second server on the port would silently take half of the connections.
  builder->AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Clients may ping as often as they like, to find a dead server quickly.
  builder->AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder->AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  // The server's own pings free the streams of clients that have vanished.
  builder->AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder->AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder->AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
  return builder;
}

}  // namespace

Listener::Listener(Address address) : address_(std::move(address)) {}

Listener::~Listener() { Close({}); }

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForCalls(
    const Address& address, const std::shared_ptr<grpc::ServerCredentials>& tls,
    grpc::CallbackGenericService& service, const Limits& limits) {
  std::unique_ptr<Listener> listener(new Listener(address));
  // This is a last resort, which cancels calls without regard to whose fault it is.
  const auto builder =
      NewBuilder(limits.buffered_bytes + 2 * limits.message_bytes + 256 * kMebibyte);
  // gRPC too checks only a message that has come whole. Calls do it themselves, to name the limit.
  builder->SetMaxReceiveMessageSize(-1);
  builder->SetMaxSendMessageSize(-1);
  builder->RegisterCallbackGenericService(&service);
  // Reflection lists only generated services. This one is bound to a host that cannot exist, and
  // implements nothing.
  listener->listing_ = std::make_unique<v1::PosewireService::Service>();
  builder->RegisterService("listing.invalid", listener->listing_.get());
  POSEWIRE_RETURN_IF_ERROR(listener->Open(*builder, tls));
  return listener;
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForHealth(const Address& address) {
  std::unique_ptr<Listener> listener(new Listener(address));
  const auto builder = NewBuilder(64 * kMebibyte);
  builder->SetMaxReceiveMessageSize(4096);
  POSEWIRE_RETURN_IF_ERROR(listener->Open(*builder, nullptr));
  return listener;
}

void Listener::SetReady(bool ready) {
  for (const char* name : {"", v1::PosewireService::service_full_name()}) {
    server_->GetHealthCheckService()->SetServingStatus(name, ready);
  }
}

void Listener::Close(std::chrono::milliseconds grace) {
  // Without a deadline this would wait for as long as any client kept a stream open.
  if (server_) server_->Shutdown(std::chrono::system_clock::now() + grace);
}

absl::Status Listener::Open(grpc::ServerBuilder& builder,
                            const std::shared_ptr<grpc::ServerCredentials>& tls) {
  POSEWIRE_RETURN_IF_ERROR(CheckCanListen(address_).status());
  const std::string asked = address_.Text();
  builder.AddListeningPort(asked, tls ? tls : grpc::InsecureServerCredentials(), &address_.port);
  server_ = builder.BuildAndStart();
  if (server_ == nullptr) {
    return Failure(Reason::kCannotListen, "", "cannot listen on " + asked);
  }
  server_->GetHealthCheckService()->SetServingStatus("liveness", true);
  SetReady(true);
  return absl::OkStatus();
}

}  // namespace posewire
