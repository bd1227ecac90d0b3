// A running server: an engine behind gRPC, with its metrics page.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/limits/limits.h"
#include "engine/scheduler/workers.h"
#include "server/recovery/recovery_options.h"
#include "server/rpc/address.h"
#include "server/rpc/guard.h"
#include "server/store/open.h"

namespace posewire {

struct ServerOptions {
  Address listen = {"127.0.0.1", 50051};
  // Absent for no metrics page.
  std::optional<Address> metrics_listen = Address{"127.0.0.1", 9464};
  // Serves only health checks, in plaintext.
  std::optional<Address> health_listen;
  // Serves watches to the pages of `websocket_origins`.
  std::optional<Address> websocket_listen;
  std::vector<std::string> websocket_origins;
  AccessOptions access;
  Limits limits;
  // As in EngineOptions.
  std::filesystem::path data_dir;
  // Its own `data_dir` is ignored for the one above.
  StoreOptions store;
  RecoveryOptions recovery;
  // Where other replicas reach this one; port 0 stands for the one bound. Default: `listen`, with
  // this machine's name in place of a wildcard.
  std::optional<Address> advertise;
  // Directories to load before listening; see common/preload.h.
  std::vector<std::filesystem::path> preload;
  WorkerOptions workers;
};

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Fails readiness, hands its sessions over, gives running calls a moment to finish, and cancels
  // the streams that are still open.
  ~Server();

  // Only the first of those, so that proxies can stop sending calls while all are still answered.
  void FailReadiness();
  // Only the second. Returns how many sessions it could not store.
  size_t HandOver();

  // HOST:PORT, with the port that was bound. Empty for a listener that is off.
  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }
  const std::string& health_address() const { return health_address_; }
  const std::string& websocket_address() const { return websocket_address_; }

 private:
  struct Parts;

  Server(const ServerOptions& options, std::unique_ptr<Store> store);
  absl::Status ServeMetrics(Address address);
  absl::Status ServeCalls(const Address& address);
  absl::Status ServeHealth(const Address& address);
  absl::Status ServeBrowsers(const ServerOptions& options);

  std::unique_ptr<Parts> parts_;
  std::string address_;
  std::string metrics_address_;
  std::string health_address_;
  std::string websocket_address_;
};

}  // namespace posewire
