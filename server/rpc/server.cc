#include "server/rpc/server.h"

#include <grpc/health/v1/health.pb.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <mutex>

#include "absl/synchronization/mutex.h"
#include "core/base/status.h"
#include "server/engine/engine.h"
#include "server/engine/preload.h"
#include "server/rpc/service.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics_page.h"
#include "server/telemetry/telemetry.h"

namespace posewire {
namespace {

constexpr int kLargestRequest = 64 << 20;
constexpr auto kShutdownGrace = std::chrono::milliseconds(500);

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
}

void ConfigureTransport(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kLargestRequest);
  builder.SetMaxSendMessageSize(-1);
  // Otherwise a second server on the port would silently take half of the connections.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Clients may ping as often as they like, to find a dead server quickly.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  // The server's own pings free the streams of clients that have vanished.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
}

}  // namespace

void TakeOverLibraries() {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(entry->severity == GPR_LOG_SEVERITY_ERROR ? LogLevel::kWarning : LogLevel::kDebug,
        "gRPC reports", {{"text", entry->message}});
  });
  // Protobuf's errors are about a caller's bytes, and that caller is told.
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& text) {
        Log(level == google::protobuf::LOGLEVEL_FATAL ? LogLevel::kError : LogLevel::kDebug,
            "protobuf reports", {{"text", text}});
      });
}

// Each uses only those above it.
struct Server::Parts {
  explicit Parts(const ServerOptions& options)
      : engine({.data_dir = options.data_dir, .workers = options.workers, .observer = &telemetry}) {
  }

  Telemetry telemetry;
  Engine engine;
  std::unique_ptr<MetricsPage> metrics;
  std::unique_ptr<grpc::Service> service;
  std::unique_ptr<grpc::Server> grpc;
};

Server::Server(const ServerOptions& options) : parts_(std::make_unique<Parts>(options)) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  // A busy port should not be found only after a long preload.
  POSEWIRE_RETURN_IF_ERROR(Within("--listen", CheckCanListen(options.listen).status()));
  std::unique_ptr<Server> server(new Server(options));
  for (const std::filesystem::path& directory : options.preload) {
    POSEWIRE_RETURN_IF_ERROR(Within("--preload", Preload(directory, server->parts_->engine)));
  }
  if (options.metrics_listen) {
    POSEWIRE_RETURN_IF_ERROR(
        Within("--metrics-listen", server->ServeMetrics(*options.metrics_listen)));
  }
  POSEWIRE_RETURN_IF_ERROR(Within("--listen", server->ServeCalls(options.listen)));
  return server;
}

Server::~Server() {
  if (parts_->grpc) {
    parts_->grpc->GetHealthCheckService()->Shutdown();
    // Without a deadline this would wait for as long as any client kept a stream open.
    parts_->grpc->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  }
  parts_->engine.Stop();
}

absl::Status Server::ServeMetrics(Address address) {
  POSEWIRE_ASSIGN_OR_RETURN(address, CheckCanListen(address));
  POSEWIRE_ASSIGN_OR_RETURN(parts_->metrics,
                            MetricsPage::Start(address.Text(), parts_->telemetry, parts_->engine));
  address.port = parts_->metrics->port();
  metrics_address_ = address.Text();
  return absl::OkStatus();
}

absl::Status Server::ServeCalls(Address address) {
  POSEWIRE_RETURN_IF_ERROR(CheckCanListen(address).status());
  static std::once_flag once;
  std::call_once(once, EnableHealthAndReflection);
  parts_->service = NewService(parts_->engine, parts_->telemetry);

  grpc::ServerBuilder builder;
  ConfigureTransport(builder);
  const std::string asked = address.Text();
  builder.AddListeningPort(asked, grpc::InsecureServerCredentials(), &address.port);
  builder.RegisterService(parts_->service.get());
  parts_->grpc = builder.BuildAndStart();
  if (parts_->grpc == nullptr) {
    return Failure(absl::StatusCode::kUnavailable, "CANNOT_LISTEN", "",
                   "cannot listen on " + asked);
  }
  parts_->grpc->GetHealthCheckService()->SetServingStatus("posewire.v1.PosewireService", true);
  address_ = address.Text();
  return absl::OkStatus();
}

}  // namespace posewire
