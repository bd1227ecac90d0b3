// Addresses to listen on.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire {

struct Address {
  // A name or a number; an IPv6 number has no brackets.
  std::string host;
  // 0 stands for any that is free.
  int port = 0;

  // HOST:PORT, or [HOST]:PORT for IPv6.
  std::string Text() const;
  // Whether only this machine can reach it. The host must be a number.
  bool IsLoopback() const;
};

absl::StatusOr<Address> ParseAddress(std::string_view text);

// Tries to bind the address and lets go of it again, because the metrics server does not say why
// it cannot, and a listener is content with any one of a name's addresses. Gives it with a numeric
// host, IPv4 if the name has one.
absl::StatusOr<Address> CheckCanListen(const Address& address);

}  // namespace posewire
