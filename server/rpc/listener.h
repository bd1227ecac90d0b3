// A port on which gRPC is served.
#pragma once

#include <chrono>
#include <memory>

#include "absl/status/statusor.h"
#include "engine/limits/limits.h"
#include "server/rpc/address.h"

namespace grpc {
class CallbackGenericService;
class Server;
class ServerBuilder;
class ServerCredentials;
class Service;
}  // namespace grpc

namespace posewire {

// Each has the standard health check and reflection, which need no token.
class Listener {
 public:
  // `tls` may be null. The service must outlive the listener.
  static absl::StatusOr<std::unique_ptr<Listener>> ForCalls(
      const Address& address, const std::shared_ptr<grpc::ServerCredentials>& tls,
      grpc::CallbackGenericService& service, const Limits& limits);

  // Plaintext, with nothing else.
  static absl::StatusOr<std::unique_ptr<Listener>> ForHealth(const Address& address);

  ~Listener();

  // With the port that was bound.
  const Address& address() const { return address_; }

  // What the health checks of "" and of the service's name say. That of "liveness" always passes.
  void SetReady(bool ready);

  // Takes no more calls, and cancels those that are still open after `grace`.
  void Close(std::chrono::milliseconds grace);

 private:
  explicit Listener(Address address);
  absl::Status Open(grpc::ServerBuilder& builder,
                    const std::shared_ptr<grpc::ServerCredentials>& tls);

  Address address_;
  std::unique_ptr<grpc::Service> listing_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace posewire
