#include "server/rpc/server.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <latch>
#include <system_error>
#include <thread>
#include <vector>

#include "common/preload.h"
#include "common/thread.h"
#include "core/base/status.h"
#include "server/limits/machine.h"
#include "server/recovery/server_engine.h"
#include "server/rpc/browser_watch.h"
#include "server/rpc/health.h"
#include "server/rpc/listener.h"
#include "server/rpc/route.h"
#include "server/rpc/service.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metered_store.h"
#include "server/telemetry/metrics_page.h"
#include "server/telemetry/recovery_meter.h"
#include "server/telemetry/telemetry.h"
#include "server/websocket/websocket_listener.h"

namespace posewire {
namespace {

constexpr auto kShutdownGrace = std::chrono::milliseconds(500);

WorkerOptions WorkersFor(const ServerOptions& options) {
  WorkerOptions workers = options.workers;
  workers.max_waiting = options.limits.queued_calls;
  workers.max_waiting_per_session = options.limits.queued_calls_per_session;
  return workers;
}

absl::StatusOr<std::unique_ptr<Store>> OpenStoreFor(const ServerOptions& options) {
  StoreOptions settings = options.store;
  settings.data_dir = options.data_dir;
  absl::StatusOr<std::unique_ptr<Store>> store = OpenStore(settings);
  if (!store.ok()) return Within("--store", store.status());
  if (*store == nullptr) return store;
  Log(LogLevel::kInfo, "store opened", {{"store", (*store)->Describe()}});
  if (const std::string risk = (*store)->DurabilityRisk(); !risk.empty()) {
    Log(LogLevel::kWarning, "the store may lose acknowledged writes", {{"cause", risk}});
  }
  return store;
}

// gRPC hangs or aborts if it cannot start its threads, so this tries as many first.
absl::Status CheckThreadsForListeners() {
  // Two of its pools grow with the cores, up to 32.
  std::vector<std::thread> trials(16 + 2 * std::min(std::thread::hardware_concurrency(), 32U));
  std::latch all_tried(1);
  absl::Status status;
  for (std::thread& trial : trials) status.Update(StartThread(trial, [&] { all_tried.wait(); }));
  all_tried.count_down();
  for (std::thread& trial : trials) {
    if (trial.joinable()) trial.join();
  }
  return status;
}

absl::Status Preload(const std::filesystem::path& directory, Library& library) {
  return ReadPreload(
      directory, [&](const auto& rig) { return library.CreateRig(rig).status(); },
      [&](const auto& graph) { return library.CreateGraph(graph).status(); });
}

// `bound` has a numeric host.
std::string Advertised(const std::optional<Address>& asked, Address bound) {
  if (asked) return Address{asked->host, asked->port == 0 ? bound.port : asked->port}.Text();
  std::array<char, HOST_NAME_MAX + 1> name{};
  if ((bound.host == "0.0.0.0" || bound.host == "::") &&
      gethostname(name.data(), name.size() - 1) == 0) {
    bound.host = name.data();
  }
  return bound.Text();
}

}  // namespace

// Each uses only those above it.
struct Server::Parts {
  Parts(const ServerOptions& options, std::unique_ptr<Store> opened)
      : quota(options.limits),
        store(MeterStore(std::move(opened), telemetry.registry())),
        kept(ServerEngine::Create({.data_dir = options.data_dir,
                                   .workers = WorkersFor(options),
                                   .observer = &telemetry,
                                   .quota = quota},
                                  store.get(), options.recovery, recovery_meter)) {}

  Quota quota;
  Telemetry telemetry;
  RecoveryMeter recovery_meter{telemetry.registry()};
  std::unique_ptr<Guard> guard;
  // May be null.
  std::unique_ptr<Store> store;
  std::unique_ptr<ServerEngine> kept;
  Engine& engine = kept->engine();
  std::unique_ptr<MetricsPage> metrics;
  WatchGrants grants{engine, store && store->IsShared()};
  Health readiness;
  std::unique_ptr<Service> service;
  std::unique_ptr<Listener> calls;
  std::unique_ptr<Listener> health;
  std::unique_ptr<WebSocketListener> browsers;
};

Server::Server(const ServerOptions& options, std::unique_ptr<Store> store)
    : parts_(std::make_unique<Parts>(options, std::move(store))) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) try {
  RaiseDescriptorLimit();
  // A busy port or a bad file should not be found only after a long preload.
  const absl::StatusOr<Address> numeric = CheckCanListen(options.listen);
  POSEWIRE_RETURN_IF_ERROR(Within("--listen", numeric.status()));
  POSEWIRE_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, OpenStoreFor(options));
  std::unique_ptr<Server> server(new Server(options, std::move(store)));
  Parts& parts = *server->parts_;
  POSEWIRE_RETURN_IF_ERROR(parts.kept->StartMaintenance());
  POSEWIRE_RETURN_IF_ERROR(parts.engine.StartThreads());
  POSEWIRE_RETURN_IF_ERROR(CheckThreadsForListeners());
  POSEWIRE_ASSIGN_OR_RETURN(parts.guard, Guard::Open(options.access, parts.quota, parts.telemetry));
  for (const std::filesystem::path& directory : options.preload) {
    POSEWIRE_RETURN_IF_ERROR(Within("--preload", Preload(directory, parts.engine.library())));
  }
  if (options.metrics_listen) {
    POSEWIRE_RETURN_IF_ERROR(
        Within("--metrics-listen", server->ServeMetrics(*options.metrics_listen)));
  }
  // A call may come before the second, which knows the port that stands for 0.
  parts.kept->Advertise(Advertised(options.advertise, *numeric));
  POSEWIRE_RETURN_IF_ERROR(Within("--listen", server->ServeCalls(options.listen)));
  parts.kept->Advertise(
      Advertised(options.advertise, {numeric->host, parts.calls->address().port}));
  if (options.health_listen) {
    POSEWIRE_RETURN_IF_ERROR(
        Within("--health-listen", server->ServeHealth(*options.health_listen)));
  }
  if (options.websocket_listen) {
    POSEWIRE_RETURN_IF_ERROR(Within("--websocket-listen", server->ServeBrowsers(options)));
  }
  parts.guard->WarnIfExposed({numeric->host, parts.calls->address().port});
  return server;
} catch (const std::system_error& cause) {
  if (cause.code() != std::errc::resource_unavailable_try_again) throw;
  return NoThread(cause);
}

Server::~Server() {
  FailReadiness();
  HandOver();
  if (parts_->calls) parts_->calls->Close(kShutdownGrace);
  parts_->browsers.reset();
  parts_->engine.Stop();
}

size_t Server::HandOver() {
  if (parts_->service) parts_->service->EndLongWork();
  return parts_->engine.Drain();
}

void Server::FailReadiness() { parts_->readiness.SetStopping(); }

absl::Status Server::ServeMetrics(Address address) {
  POSEWIRE_ASSIGN_OR_RETURN(address, CheckCanListen(address));
  POSEWIRE_ASSIGN_OR_RETURN(parts_->metrics,
                            MetricsPage::Start(address.Text(), parts_->telemetry, parts_->engine));
  address.port = parts_->metrics->port();
  metrics_address_ = address.Text();
  return absl::OkStatus();
}

absl::Status Server::ServeCalls(const Address& address) {
  Parts& parts = *parts_;
  parts.service = NewService(parts.guard->HostFor(parts.engine.workers()), parts.engine,
                             parts.grants, parts.telemetry);
  POSEWIRE_ASSIGN_OR_RETURN(
      parts.calls, Listener::ForCalls(address, parts.guard->tls(), *parts.service,
                                      parts.quota.limits(), parts.readiness, parts.telemetry));
  address_ = parts.calls->address().Text();
  return absl::OkStatus();
}

absl::Status Server::ServeBrowsers(const ServerOptions& options) {
  Parts& parts = *parts_;
  POSEWIRE_ASSIGN_OR_RETURN(Address address, CheckCanListen(*options.websocket_listen));
  const Limits& limits = parts.quota.limits();
  // Half of the descriptors that gRPC's connections leave.
  const uint64_t descriptors = DescriptorsForConnections() / 6;
  POSEWIRE_ASSIGN_OR_RETURN(
      parts.browsers,
      WebSocketListener::Start({.host = address.host,
                                .port = address.port,
                                .origins = options.websocket_origins,
                                .tls_cert = options.access.tls.cert,
                                .tls_key = options.access.tls.key,
                                .max_connections = std::min(limits.connections, descriptors),
                                .max_request_bytes = limits.watch_request_bytes},
                               BrowserWatchOpener(parts.guard->HostFor(parts.engine.workers()),
                                                  parts.engine, parts.grants, parts.telemetry)));
  address.port = parts.browsers->port();
  websocket_address_ = address.Text();
  parts.guard->WarnIfExposed(address);
  return absl::OkStatus();
}

absl::Status Server::ServeHealth(const Address& address) {
  POSEWIRE_ASSIGN_OR_RETURN(parts_->health,
                            Listener::ForHealth(address, parts_->readiness, parts_->telemetry));
  health_address_ = parts_->health->address().Text();
  return absl::OkStatus();
}

}  // namespace posewire
