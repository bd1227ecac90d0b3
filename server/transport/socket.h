// TCP sockets, as the server needs them before and beside gRPC.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

// Closes its descriptor, unless that has been released.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.Release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  int Release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// Listens on every address of `host` that this machine has; a wildcard stands for both IPv4 and
// IPv6. A `port` of 0 becomes the one that was bound. A failure's message is the system's.
absl::StatusOr<std::vector<Descriptor>> Listen(const std::string& host, int& port);

// The far end of a connection.
struct Peer {
  auto operator<=>(const Peer&) const = default;

  std::string host;  // A number. IPv4 is written as such on any socket.
  std::string port;
};

// From gRPC's name for one, such as "ipv4:127.0.0.1:4000".
Peer ParsePeer(std::string_view name);

struct Accepted {
  Descriptor socket;
  Peer peer;
};

// A waiting connection, set up as gRPC sets up its own. Otherwise `errno` says why there is none.
std::optional<Accepted> Accept(const Descriptor& listener);

// A socket that gRPC owns. gRPC may close it at any time, and its number then goes to something
// else.
class SocketReference {
 public:
  explicit SocketReference(const Descriptor& socket);

  bool IsOpen() const;

  // Both end the connection, which gRPC notices. The second also discards what it has not yet read.
  void ShutDown() const { End(/*reset=*/false); }
  void Reset() const { End(/*reset=*/true); }

 private:
  bool Is(int number) const;
  void End(bool reset) const;

  int number_;
  dev_t device_ = 0;
  ino_t inode_ = 0;
};

}  // namespace posewire
