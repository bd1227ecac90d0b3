// Tokens that watch one session. Each is signed with a key derived from the token that asked for
// it, so any server with the same tokens file can check it, and none stores anything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/access/tokens.h"

namespace posewire {

struct WatchGrant {
  std::string session;
  // Seconds since 1970.
  int64_t expires_at = 0;
  // Which of the sessions that have had the name, or will. Never 0.
  uint64_t incarnation = 0;
  // The characters that it may see, in rising order. Absent for everyone.
  std::optional<std::vector<uint64_t>> visible;
};

// The clock that tokens expire by.
double SecondsSince1970();

// No two are the same.
std::string MakeWatchToken(const TokenHolder& issuer, const WatchGrant& grant);

struct VerifiedWatchToken {
  const TokenHolder* issuer = nullptr;
  WatchGrant grant;
  // Tells it from every other, and is no secret.
  std::string serial;
};

// Nothing unless a present writer or admin signed exactly this text. It may have expired.
std::optional<VerifiedWatchToken> VerifyWatchToken(const Tokens& tokens, std::string_view token);

}  // namespace posewire
