// posewire-server's flags and environment variables.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "server/rpc/server.h"
#include "server/telemetry/log.h"

namespace posewire {

inline constexpr char kDefaultDataDir[] = "posewire-data";

struct Settings {
  ServerOptions server;
  bool allow_anonymous = false;
  std::chrono::milliseconds drain_delay{0};
  std::string simd;
  LogLevel log_level = LogLevel::kInfo;
  LogFormat log_format = LogFormat::kJson;
  // If not null, the program does this in place of serving.
  absl::Status (*store_command)(const StoreOptions&, const std::filesystem::path&) = nullptr;
  std::string backup_file;
};

// Gives an exit status if the program is to end here, having printed help or what was wrong.
std::optional<int> ReadSettings(int argc, char** argv, Settings& settings);

}  // namespace posewire
