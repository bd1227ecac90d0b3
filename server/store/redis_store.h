// The store that replicas share, in Redis or Valkey.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "server/store/redis_connection.h"
#include "server/store/store.h"

namespace posewire {

absl::StatusOr<std::unique_ptr<Store>> OpenRedisStore(const RedisSettings& settings);

}  // namespace posewire
