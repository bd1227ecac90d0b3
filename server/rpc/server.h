// A running server: an engine behind gRPC, with its metrics page.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/rpc/address.h"
#include "server/sessions/workers.h"

namespace posewire {

struct ServerOptions {
  Address listen = {"127.0.0.1", 50051};
  // Absent for no metrics page.
  std::optional<Address> metrics_listen = Address{"127.0.0.1", 9464};
  // As in EngineOptions.
  std::filesystem::path data_dir;
  // Directories to load before listening; see server/engine/preload.h.
  std::vector<std::filesystem::path> preload;
  WorkerOptions workers;
};

// Sends gRPC's and protobuf's own messages to our log, and turns off a debugging aid of Abseil's
// that costs a tenth of each call. For a program's start: it affects the whole process.
void TakeOverLibraries();

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Fails health checks, gives running calls a moment to finish, cancels the streams that are still
  // open, and finishes recordings.
  ~Server();

  // HOST:PORT, with the port that was bound. The second is empty without a metrics page.
  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }

 private:
  struct Parts;

  explicit Server(const ServerOptions& options);
  absl::Status ServeMetrics(Address address);
  absl::Status ServeCalls(Address address);

  std::unique_ptr<Parts> parts_;
  std::string address_;
  std::string metrics_address_;
};

}  // namespace posewire
