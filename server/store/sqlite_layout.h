// The tables of a SQLite store.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "server/store/sqlite_database.h"

namespace posewire {

// Creates the tables in an empty database, and returns its generation. Refuses, and leaves as it
// is, a database of another program or of a later layout.
absl::StatusOr<uint64_t> PrepareSqliteLayout(SqliteDatabase& database);

}  // namespace posewire
