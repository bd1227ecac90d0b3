// The tables of a SQLite store.
#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace posewire {

// Creates the tables in an empty database, and returns its generation. Refuses, and leaves as it
// is, a database that is read-only, of another program or of a later layout. `place` names it in
// failures. Throws SQLite::Exception.
absl::StatusOr<uint64_t> PrepareSqliteLayout(SQLite::Database& database, const std::string& place);

}  // namespace posewire
