#include "server/store/redis_url.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace posewire {
namespace {

std::optional<int> WholeNumber(std::string_view text, int base = 10) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end() || text.starts_with('-')) return std::nullopt;
  return value;
}

absl::StatusOr<std::string> PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded += text[i];
      continue;
    }
    const std::optional<int> byte = WholeNumber(text.substr(i + 1, 2), 16);
    if (!byte || i + 2 >= text.size()) {
      return InvalidField("", "write a % in the URL's user or password as %25");
    }
    decoded += static_cast<char>(*byte);
    i += 2;
  }
  return decoded;
}

// Removes from `text` the first `separator` at or after `from`, and what follows it. Returns that.
std::string_view CutAfter(std::string_view& text, char separator, size_t from = 0) {
  const size_t place = text.find(separator, from);
  if (place == std::string_view::npos) return {};
  const std::string_view rest = text.substr(place + 1);
  text = text.substr(0, place);
  return rest;
}

bool BelongsInHost(char letter) {
  return absl::ascii_isalnum(letter) ||
         std::string_view(".-_:").find(letter) != std::string_view::npos;
}

}  // namespace

std::string RedisUrl::Describe() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return absl::StrCat("redis://", ipv6 ? "[" + host + "]" : host, ":", port, "/", database);
}

absl::StatusOr<RedisUrl> ParseRedisUrl(std::string_view text) {
  constexpr std::string_view kScheme = "redis://";
  if (text.starts_with("rediss://")) {
    return InvalidField("", "TLS to Redis is not supported; use redis:// through a TLS tunnel");
  }
  if (!text.starts_with(kScheme)) return InvalidField("", "the URL must begin with redis://");
  text.remove_prefix(kScheme.size());

  RedisUrl url;
  // The last one, so that a password may hold an @, a / or a : as it is.
  if (const size_t at = text.rfind('@'); at != std::string_view::npos) {
    std::string_view user = text.substr(0, at);
    POSEWIRE_ASSIGN_OR_RETURN(url.password, PercentDecoded(CutAfter(user, ':')));
    POSEWIRE_ASSIGN_OR_RETURN(url.user, PercentDecoded(user));
    text.remove_prefix(at + 1);
  }
  if (text.find('?') != std::string_view::npos) {
    return InvalidField("", "the URL takes no options after a ?");
  }
  if (const std::string_view database = CutAfter(text, '/'); !database.empty()) {
    url.database = WholeNumber(database).value_or(-1);
    if (url.database < 0) return InvalidField("", "the URL's database must be a whole number");
  }
  const size_t host_end = text.starts_with('[') ? text.find(']') : 0;
  if (const std::string_view port = CutAfter(text, ':', host_end); !port.empty()) {
    url.port = WholeNumber(port).value_or(0);
    if (url.port < 1 || url.port > 65535) {
      return InvalidField("", "the URL's port must be from 1 to 65535");
    }
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (text.empty() || !std::ranges::all_of(text, BelongsInHost)) {
    return InvalidField("", "the URL needs a host's name or address, as in redis://redis:6379");
  }
  url.host = text;
  return url;
}

}  // namespace posewire
