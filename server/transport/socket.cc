#include "server/transport/socket.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <memory>
#include <system_error>
#include <tuple>

#include "absl/strings/str_replace.h"

namespace posewire {
namespace {

void SetOption(const Descriptor& socket, int level, int option, int value) {
  setsockopt(socket.number(), level, option, &value, sizeof(value));
}

Peer MakePeer(std::string_view host, std::string_view port) {
  constexpr std::string_view kMappedIpv4 = "::ffff:";
  if (host.starts_with(kMappedIpv4)) host.remove_prefix(kMappedIpv4.size());
  // What follows a percent sign names an interface.
  return {std::string(host.substr(0, host.find('%'))), std::string(port)};
}

Peer PeerAt(const sockaddr_storage& address, socklen_t size) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(reinterpret_cast<const sockaddr*>(&address), size, host.data(), host.size(),
              port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  return MakePeer(host.data(), port.data());
}

// Returns 0 or the error's number.
int ListenAt(const addrinfo& place, int& port, std::vector<Descriptor>& sockets) {
  Descriptor listener(socket(place.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (listener.number() < 0) return errno;
  SetOption(listener, SOL_SOCKET, SO_REUSEADDR, 1);
  if (place.ai_family == AF_INET6) SetOption(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  // Both families have the port in the same place.
  in_port_t& bound_port = reinterpret_cast<sockaddr_in*>(place.ai_addr)->sin_port;
  bound_port = htons(port);
  socklen_t size = place.ai_addrlen;
  // The system lowers the backlog to the most that it allows.
  if (bind(listener.number(), place.ai_addr, size) != 0 ||
      listen(listener.number(), INT_MAX) != 0 ||
      getsockname(listener.number(), place.ai_addr, &size) != 0) {
    return errno;
  }
  port = ntohs(bound_port);
  sockets.push_back(std::move(listener));
  return 0;
}

absl::StatusOr<std::vector<Descriptor>> ListenOnAll(const std::string& host, int& port) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* places = nullptr;
  if (const int unknown = getaddrinfo(host.c_str(), nullptr, &hints, &places); unknown != 0) {
    return absl::UnavailableError(gai_strerror(unknown));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(places, freeaddrinfo);
  std::vector<Descriptor> sockets;
  int cause = 0;
  for (const addrinfo* place = places; place != nullptr; place = place->ai_next) {
    cause = ListenAt(*place, port, sockets);
  }
  if (sockets.empty()) return absl::UnavailableError(std::generic_category().message(cause));
  return sockets;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

absl::StatusOr<std::vector<Descriptor>> Listen(const std::string& host, int& port) {
  if (host != "0.0.0.0" && host != "::") return ListenOnAll(host, port);
  absl::StatusOr<std::vector<Descriptor>> both = ListenOnAll("::", port);
  if (both.ok()) return both;
  return ListenOnAll("0.0.0.0", port);
}

Peer ParsePeer(std::string_view name) {
  name.remove_prefix(name.find(':') + 1);
  const size_t colon = name.rfind(':');
  return MakePeer(absl::StrReplaceAll(std::string(name.substr(0, colon)),
                                      {{"%5B", ""}, {"%5D", ""}, {"[", ""}, {"]", ""}}),
                  name.substr(colon + 1));
}

std::optional<Accepted> Accept(const Descriptor& listener) {
  // As long as gRPC waits for the answer to a ping.
  constexpr int kLongestUnacknowledgedMs = 20'000;
  sockaddr_storage address{};
  socklen_t size = sizeof(address);
  Descriptor socket(accept4(listener.number(), reinterpret_cast<sockaddr*>(&address), &size,
                            SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket.number() < 0) return std::nullopt;
  SetOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  SetOption(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, kLongestUnacknowledgedMs);
  return Accepted{std::move(socket), PeerAt(address, size)};
}

SocketReference::SocketReference(const Descriptor& socket) : number_(socket.number()) {
  struct stat facts{};
  fstat(number_, &facts);
  device_ = facts.st_dev;
  inode_ = facts.st_ino;
}

bool SocketReference::IsOpen() const { return Is(number_); }

bool SocketReference::Is(int number) const {
  struct stat facts{};
  return fstat(number, &facts) == 0 && facts.st_dev == device_ && facts.st_ino == inode_;
}

void SocketReference::End(bool reset) const {
  // A copy cannot become something else after the check. With no descriptor left for one, that
  // small risk is the only way to free any.
  const Descriptor copy(fcntl(number_, F_DUPFD_CLOEXEC, 0));
  const int number = copy.number() >= 0 ? copy.number() : number_;
  if (!Is(number)) return;
  shutdown(number, SHUT_RDWR);
  // Linux aborts a connection that is pointed at no address.
  const sockaddr nowhere{.sa_family = AF_UNSPEC, .sa_data = {}};
  if (reset) std::ignore = connect(number, &nowhere, sizeof(nowhere));
}

}  // namespace posewire
