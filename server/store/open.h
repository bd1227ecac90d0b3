// Opening the store that the settings name.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/store/redis_tls.h"
#include "server/store/store.h"

namespace posewire {

struct StoreOptions {
  // "none", "sqlite", or redis://[[USER][:PASSWORD]@]HOST[:PORT][/DATABASE].
  std::string location = "none";
  // Holds SQLite's files. It is created if need be.
  std::filesystem::path data_dir;
  // Redis's password, if the location has none. The file wins, and is read at each connection.
  std::string password;
  std::filesystem::path password_file;
  // The longest wait for Redis to connect or answer, or for SQLite's lock.
  std::chrono::milliseconds timeout{2000};
  // For rediss://.
  RedisTlsFiles tls;
};

// Whether the location is well formed. No failure here or from a store repeats a password.
absl::Status CheckStoreLocation(const std::string& location);

// Null for "none". Fails unless the store answers and has a layout that this release reads.
absl::StatusOr<std::unique_ptr<Store>> OpenStore(const StoreOptions& options);

}  // namespace posewire
