#include "server/store/redis_durability.h"

#include <optional>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "server/store/failures.h"

namespace posewire {
namespace {

// The value on the line "NAME:VALUE" of INFO's reply; empty if there is none.
std::string InfoField(const std::optional<RedisReply>& info, const std::string& name) {
  if (!info || info->empty()) return "";
  const std::vector<std::string> lines = absl::StrSplit(info->front(), "\r\n");
  for (const std::string& line : lines) {
    if (line.starts_with(name + ":")) return line.substr(name.size() + 1);
  }
  return "";
}

}  // namespace

absl::StatusOr<std::string> CheckRedisDurability(const RedisSettings& settings) {
  POSEWIRE_ASSIGN_OR_RETURN(const auto connection, RedisConnection::Open(settings));
  // Hosted services often refuse CONFIG, so it is asked only for what INFO lacks.
  POSEWIRE_ASSIGN_OR_RETURN(const auto info, connection->TryCommand({"INFO"}));
  POSEWIRE_ASSIGN_OR_RETURN(const auto sync,
                            connection->TryCommand({"CONFIG", "GET", "appendfsync"}));

  const std::string policy = InfoField(info, "maxmemory_policy");
  const std::string eviction =
      "its maxmemory-policy is " + policy + ", which deletes stored data; set noeviction";
  const bool evicts = policy.starts_with("allkeys");
  if (evicts && InfoField(info, "maxmemory") != "0") {
    return StoreRefused(settings.url.Describe(), eviction);
  }

  std::string risk;
  if (InfoField(info, "aof_enabled") == "0") {
    risk = "appendonly is no, so a restart goes back to the last snapshot; set appendonly yes";
  } else if (!info || !sync || sync->size() != 2) {
    risk = "its persistence and eviction settings cannot all be read; allow INFO and CONFIG GET";
  } else if (sync->back() != "always") {
    risk = "appendfsync is " + sync->back() + ", so a power cut loses writes; set it to always";
  }
  if (evicts) risk += (risk.empty() ? "" : ". Also, ") + eviction;
  return risk;
}

}  // namespace posewire
