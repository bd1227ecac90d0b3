#include "server/rpc/address.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status CannotListen(const Address& address, const std::string& cause) {
  return Failure(Reason::kCannotListen, "", "cannot listen on " + address.Text() + ": " + cause);
}

std::error_code TryToBind(const addrinfo& place) {
  const int probe = socket(place.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return {errno, std::generic_category()};
  // As the real listeners do, so that the last run's closing connections do not count.
  const int on = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  const int cause = bind(probe, place.ai_addr, place.ai_addrlen) == 0 ? 0 : errno;
  close(probe);
  return {cause, std::generic_category()};
}

}  // namespace

std::string Address::Text() const {
  return absl::StrCat(host.find(':') == std::string::npos ? host : "[" + host + "]", ":", port);
}

bool Address::IsLoopback() const {
  return host.starts_with("127.") || host.starts_with("::ffff:127.") || host == "::1";
}

absl::StatusOr<Address> ParseAddress(std::string_view text) {
  const size_t colon = text.rfind(':');
  Address address{.host = std::string(text.substr(0, colon))};
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed) address.host = address.host.substr(1, address.host.size() - 2);
  if (colon == std::string_view::npos || address.host.empty() ||
      (!bracketed && address.host.find(':') != std::string::npos) ||
      !absl::SimpleAtoi(std::string(text.substr(colon + 1)), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return InvalidField("", Quoted(text) + " is not HOST:PORT, such as 127.0.0.1:50051 or [::]:0");
  }
  return address;
}

absl::StatusOr<Address> CheckCanListen(const Address& address) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* places = nullptr;
  const int unknown =
      getaddrinfo(address.host.c_str(), absl::StrCat(address.port).c_str(), &hints, &places);
  if (unknown != 0) return CannotListen(address, gai_strerror(unknown));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(places, freeaddrinfo);

  const addrinfo* chosen = nullptr;
  std::error_code cause;
  for (const addrinfo* place = places; place != nullptr; place = place->ai_next) {
    cause = TryToBind(*place);
    if (cause == std::errc::address_in_use) {
      return CannotListen(address, "the port is already in use by another program");
    }
    if (!cause && (chosen == nullptr || chosen->ai_family != AF_INET)) chosen = place;
  }
  if (chosen == nullptr) return CannotListen(address, cause.message());
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(chosen->ai_addr, chosen->ai_addrlen, host.data(), host.size(), nullptr, 0,
              NI_NUMERICHOST);
  return Address{host.data(), address.port};
}

}  // namespace posewire
