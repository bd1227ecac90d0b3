// The store of a single server, in a SQLite file.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "server/store/store.h"

namespace posewire {

inline constexpr char kSqliteFileName[] = "store.sqlite";

// Opens or creates `directory`/store.sqlite. Fails if another store has it open for `timeout`.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& directory,
                                                       std::chrono::milliseconds timeout);

}  // namespace posewire
