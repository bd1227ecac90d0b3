// The tables of a SQLite store.
#pragma once

#include <SQLiteCpp/Database.h>

#include <string>

#include "absl/status/status.h"

namespace posewire {

// These throw SQLite::Exception. `place` names the database in failures.

// Refuses a database of another program or of a later layout.
absl::Status CheckSqliteLayout(const SQLite::Database& database, const std::string& place);

// Creates the tables that are missing. Refuses, and leaves as it is, a database that is read-only
// or fails that check.
absl::Status PrepareSqliteLayout(SQLite::Database& database, const std::string& place);

}  // namespace posewire
