#include "server/store/redis_url.h"

#include <uriparser/Uri.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace posewire {
namespace {

absl::StatusOr<std::string> DecodeCredential(std::string_view text) {
  std::string decoded(text);
  decoded.resize(uriUnescapeInPlaceExA(decoded.data(), URI_FALSE, URI_BR_DONT_TOUCH) -
                 decoded.data());
  // uriparser leaves a % that starts no escape as it is.
  if (std::ssize(decoded) == std::ssize(text) - 2 * std::ranges::count(text, '%')) return decoded;
  return InvalidField("", "write a % in the URL's user or password as %25");
}

std::string TextOf(const UriTextRangeA& range) { return {range.first, range.afterLast}; }

// From HOST[:PORT][/DATABASE].
absl::Status ReadEndpoint(std::string_view text, RedisUrl& url) {
  const std::string reference = "//" + std::string(text);
  UriUriA uri{};
  const bool parsed = uriParseSingleUriA(&uri, reference.c_str(), nullptr) == URI_SUCCESS;
  const absl::Cleanup release = [&uri] { uriFreeUriMembersA(&uri); };
  if (parsed) url.host = TextOf(uri.hostText);
  if (url.host.empty()) {
    return InvalidField("", "the URL needs a host and perhaps a port, as in redis://redis:6379");
  }
  if (const std::string port = TextOf(uri.portText);
      !port.empty() && (!absl::SimpleAtoi(port, &url.port) || url.port < 1 || url.port > 65535)) {
    return InvalidField("", "the URL's port must be from 1 to 65535");
  }
  const std::string database = uri.pathHead == nullptr ? "" : TextOf(uri.pathHead->text);
  if (uri.pathHead != uri.pathTail ||
      (!database.empty() && (!absl::SimpleAtoi(database, &url.database) || url.database < 0))) {
    return InvalidField("", "the URL's database must be a whole number");
  }
  return absl::OkStatus();
}

}  // namespace

std::string RedisUrl::Describe() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return absl::StrCat(tls ? "rediss://" : "redis://", ipv6 ? "[" + host + "]" : host, ":", port,
                      "/", database);
}

absl::StatusOr<RedisUrl> ParseRedisUrl(std::string_view text) {
  RedisUrl url{.tls = text.starts_with("rediss://")};
  if (!url.tls && !text.starts_with("redis://")) {
    return InvalidField("", "the URL must begin with redis:// or rediss://");
  }
  text.remove_prefix(text.find("//") + 2);

  // Split off at the last @, because a password may hold an unescaped @, / or ?, as no URI may.
  if (const size_t at = text.rfind('@'); at != std::string_view::npos) {
    const size_t colon = std::min(text.find(':'), at);
    POSEWIRE_ASSIGN_OR_RETURN(url.user, DecodeCredential(text.substr(0, colon)));
    if (colon < at) {
      POSEWIRE_ASSIGN_OR_RETURN(url.password,
                                DecodeCredential(text.substr(colon + 1, at - colon - 1)));
    }
    text.remove_prefix(at + 1);
  }
  if (text.find_first_of("?#") != std::string_view::npos) {
    return InvalidField("", "the URL takes no options after a ? or a #");
  }
  POSEWIRE_RETURN_IF_ERROR(ReadEndpoint(text, url));
  return url;
}

}  // namespace posewire
