#include "server/store/open.h"

#include "core/base/status.h"
#include "server/store/redis_store.h"
#include "server/store/redis_url.h"
#include "server/store/sqlite_store.h"

namespace posewire {

absl::Status CheckStoreLocation(const std::string& location) {
  if (location == "none" || location == "sqlite") return absl::OkStatus();
  if (location.find("://") != std::string::npos) return ParseRedisUrl(location).status();
  return InvalidField("", "must be sqlite, none or a redis:// URL");
}

absl::StatusOr<std::unique_ptr<Store>> OpenStore(const StoreOptions& options) {
  POSEWIRE_RETURN_IF_ERROR(CheckStoreLocation(options.location));
  const auto& [ca, cert, key] = options.tls;
  if (cert.empty() != key.empty()) return InvalidField("", "a certificate and its key go together");
  if (!(ca.empty() && cert.empty()) && !options.location.starts_with("rediss://")) {
    return InvalidField("", "files for TLS are given, so it must be a rediss:// URL");
  }
  if (options.location == "none") return std::unique_ptr<Store>();
  if (options.location == "sqlite") return OpenSqliteStore(options.data_dir, options.timeout);

  RedisSettings redis{
      .password_file = options.password_file, .timeout = options.timeout, .tls = options.tls};
  POSEWIRE_ASSIGN_OR_RETURN(redis.url, ParseRedisUrl(options.location));
  if (redis.url.password.empty()) {
    redis.url.password = options.password;
  } else if (!options.password.empty() || !options.password_file.empty()) {
    return InvalidField("", "the URL has a password, and another is given beside it");
  }
  return OpenRedisStore(redis);
}

}  // namespace posewire
