#include "server/store/sqlite_layout.h"

#include <string>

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

// Every commit reaches the disk. Wiping what is deleted would take room, when deleting is how a
// full disk is mended.
constexpr char kPragmas[] = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA secure_delete = OFF;
  PRAGMA temp_store = MEMORY;
)sql";

uint64_t NumberFrom(SqliteDatabase& database, const char* sql) {
  const SqlRows rows = database.Run(sql);
  return rows.empty() ? 0 : rows[0][0].number;
}

absl::Status CheckLayout(SqliteDatabase& database) {
  const uint64_t version = NumberFrom(database, "PRAGMA user_version");
  if (NumberFrom(database, "PRAGMA application_id") != kApplicationId || version == 0) {
    return StoreDamaged(database.place(), "it is a database, but not Posewire's");
  }
  if (version > kStoreLayoutVersion) return StoreTooNew(database.place(), std::to_string(version));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<uint64_t> PrepareSqliteLayout(SqliteDatabase& database) {
  bool is_empty = false;
  POSEWIRE_RETURN_IF_ERROR(database.Transact([&] {
    is_empty = database.Run("SELECT 1 FROM sqlite_master LIMIT 1").empty();
    return is_empty ? absl::OkStatus() : CheckLayout(database);
  }));
  POSEWIRE_RETURN_IF_ERROR(database.Configure(kPragmas));

  uint64_t generation = 0;
  POSEWIRE_RETURN_IF_ERROR(database.Transact([&] {
    if (is_empty) {
      database.RunAll(absl::StrCat(kTables, "PRAGMA application_id = ", kApplicationId,
                                   "; PRAGMA user_version = ", kStoreLayoutVersion)
                          .c_str());
      database.Run("INSERT INTO meta VALUES (?, 0)", {RandomStamp()});
    }
    generation = NumberFrom(database, "SELECT generation FROM meta");
    return generation != 0 ? absl::OkStatus() : StoreDamaged(database.place(), "meta is empty");
  }));
  return generation;
}

}  // namespace posewire
