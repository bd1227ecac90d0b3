#include "server/store/sqlite_layout.h"

#include <SQLiteCpp/Transaction.h>
#include <sqlite3.h>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "server/store/failures.h"
#include "server/store/stamp.h"
#include "server/store/store.h"

namespace posewire {
namespace {

// "PWST".
constexpr uint64_t kApplicationId = 0x50575354;

// Large values have tables of their own, so that renewing a lease does not write them again.
constexpr char kTables[] = R"sql(
  CREATE TABLE meta (generation INTEGER NOT NULL, revision INTEGER NOT NULL);
  CREATE TABLE library (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE contents (id TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE listed (id TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE needed (session TEXT, id TEXT, PRIMARY KEY (session, id)) WITHOUT ROWID;
  CREATE INDEX needed_by_id ON needed (id);
  CREATE TABLE sessions (
    name TEXT PRIMARY KEY, incarnation INTEGER NOT NULL, epoch INTEGER NOT NULL,
    owner TEXT NOT NULL, summary BLOB NOT NULL DEFAULT x'', touched INTEGER NOT NULL,
    expires INTEGER, revived INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX sessions_by_expiry ON sessions (expires);
  CREATE TABLE states (session TEXT PRIMARY KEY, state BLOB NOT NULL);
  CREATE TABLE buried (incarnation INTEGER PRIMARY KEY);
)sql";

// Release 1.0 lacks these, and passes over them. Only it reads `generation`, `revived` and
// `buried`.
constexpr char kAddedTables[] = R"sql(
  CREATE TABLE IF NOT EXISTS journal (
    session TEXT, serial INTEGER, entry BLOB NOT NULL, PRIMARY KEY (session, serial));
  CREATE TABLE IF NOT EXISTS tombstones (
    name TEXT, incarnation INTEGER, time INTEGER NOT NULL, PRIMARY KEY (name, incarnation))
    WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS tombstones_by_time ON tombstones (time);
)sql";

// Every commit reaches the disk. Wiping what is deleted would take room, when deleting is how a
// full disk is mended.
constexpr char kPragmas[] = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA secure_delete = OFF;
  PRAGMA temp_store = MEMORY;
)sql";

uint64_t NumberFrom(const SQLite::Database& database, const char* sql) {
  SQLite::Statement query(database, sql);
  return query.executeStep() ? query.getColumn(0).getInt64() : 0;
}

}  // namespace

absl::Status CheckSqliteLayout(const SQLite::Database& database, const std::string& place) {
  const uint64_t version = NumberFrom(database, "PRAGMA user_version");
  if (NumberFrom(database, "PRAGMA application_id") != kApplicationId || version == 0) {
    return StoreDamaged(place, "it is a database, but not Posewire's");
  }
  if (version > kStoreLayoutVersion) return StoreTooNew(place, std::to_string(version));
  return absl::OkStatus();
}

absl::Status PrepareSqliteLayout(SQLite::Database& database, const std::string& place) {
  if (sqlite3_db_readonly(database.getHandle(), "main") == 1) {
    return StoreRefused(place, "the file is not writable");
  }
  const bool is_empty = NumberFrom(database, "SELECT count(*) FROM sqlite_master") == 0;
  if (!is_empty) POSEWIRE_RETURN_IF_ERROR(CheckSqliteLayout(database, place));
  database.exec(kPragmas);
  if (is_empty) {
    SQLite::Transaction transaction(database);
    database.exec(absl::StrCat(kTables, "PRAGMA application_id = ", kApplicationId,
                               "; PRAGMA user_version = ", kStoreLayoutVersion,
                               "; INSERT INTO meta VALUES (", static_cast<int64_t>(RandomStamp()),
                               ", 0)"));
    transaction.commit();
  }
  if (NumberFrom(database, "SELECT count(*) FROM meta") == 0) {
    return StoreDamaged(place, "meta is empty");
  }
  database.exec(kAddedTables);
  return absl::OkStatus();
}

}  // namespace posewire
