// redis://[[USER][:PASSWORD]@]HOST[:PORT][/DATABASE], or rediss:// for TLS.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire {

struct RedisUrl {
  std::string user;
  std::string password;
  // An IPv6 address is without its brackets.
  std::string host;
  int port = 6379;
  int database = 0;
  bool tls = false;

  // Without the password, and without the user, which is where people put it by mistake.
  std::string Describe() const;
};

// The user and the password are percent-decoded. A failure quotes no part of the text.
absl::StatusOr<RedisUrl> ParseRedisUrl(std::string_view text);

}  // namespace posewire
