// Whether a Redis is set up to keep what it acknowledges.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "server/store/redis_connection.h"

namespace posewire {

// How this Redis may lose writes, and what to set; empty if it syncs every write and evicts
// nothing. Fails with STORE_REFUSED if it would evict keys at a memory limit that it has.
absl::StatusOr<std::string> CheckRedisDurability(const RedisSettings& settings);

}  // namespace posewire
