// A port on which gRPC is served.
#pragma once

#include <chrono>
#include <memory>

#include "absl/status/statusor.h"
#include "engine/limits/limits.h"
#include "server/rpc/address.h"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace posewire {

class Health;
class Observer;
class Service;

// Each has the standard health check and reflection, which need no token. All that it is given by
// reference must outlive it.
class Listener {
 public:
  // `tls` may be null. While it has no room for a connection, it tells `health`.
  static absl::StatusOr<std::unique_ptr<Listener>> ForCalls(
      const Address& address, const std::shared_ptr<grpc::ServerCredentials>& tls, Service& service,
      const Limits& limits, Health& health, Observer& observer);

  // Plaintext, with nothing else.
  static absl::StatusOr<std::unique_ptr<Listener>> ForHealth(const Address& address, Health& health,
                                                             Observer& observer);

  ~Listener();

  // With the port that was bound.
  const Address& address() const { return address_; }

  // Takes no more calls, cancels those that are still open after `grace`, and waits for them to
  // end.
  void Close(std::chrono::milliseconds grace);

 private:
  struct Options;
  struct Parts;

  explicit Listener(Address address);
  static absl::StatusOr<std::unique_ptr<Listener>> Open(const Address& address, Options options);

  Address address_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace posewire
