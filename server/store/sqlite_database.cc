#include "server/store/sqlite_database.h"

#include <sqlite3.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "core/base/status.h"
#include "server/store/failures.h"

namespace posewire {
namespace {

// A null pointer would be bound as NULL.
const char* DataOf(std::string_view text) { return text.empty() ? "" : text.data(); }

int Bind(sqlite3_stmt* statement, int place, const SqlArgument& argument) {
  if (const auto* text = std::get_if<std::string_view>(&argument)) {
    return sqlite3_bind_text64(statement, place, DataOf(*text), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<SqlBlob>(&argument)) {
    return sqlite3_bind_blob64(statement, place, DataOf(blob->bytes), blob->bytes.size(),
                               SQLITE_STATIC);
  }
  return sqlite3_bind_int64(statement, place, static_cast<int64_t>(std::get<uint64_t>(argument)));
}

std::vector<SqlCell> ReadRow(sqlite3_stmt* statement) {
  std::vector<SqlCell> row(sqlite3_column_count(statement));
  int column = 0;
  for (SqlCell& cell : row) {
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      cell.number = sqlite3_column_int64(statement, column);
    } else if (const void* bytes = sqlite3_column_blob(statement, column)) {
      cell.text.assign(static_cast<const char*>(bytes), sqlite3_column_bytes(statement, column));
    }
    ++column;
  }
  return row;
}

}  // namespace

absl::StatusOr<std::unique_ptr<SqliteDatabase>> SqliteDatabase::Open(
    const std::filesystem::path& file, std::chrono::milliseconds timeout) {
  std::unique_ptr<SqliteDatabase> database(new SqliteDatabase(file.string()));
  // A relative path that began with "file:" would be taken for a URI.
  const std::filesystem::path path = file.is_absolute() ? file : "." / file;
  if (!database->Check(sqlite3_open(path.c_str(), &database->handle_))) return database->failure_;
  if (sqlite3_db_readonly(database->handle_, "main") == 1) {
    return StoreRefused(database->place_, "the file is not writable");
  }
  sqlite3_busy_timeout(database->handle_, static_cast<int>(timeout.count()));
  return database;
}

SqliteDatabase::~SqliteDatabase() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

absl::Status SqliteDatabase::Transact(const std::function<absl::Status()>& work) {
  const std::lock_guard lock(mutex_);
  Run("BEGIN");
  const absl::Status outcome = work();
  if (outcome.ok()) Run("COMMIT");
  if (sqlite3_get_autocommit(handle_) == 0) {
    sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
  }
  return failure_.ok() ? outcome : std::exchange(failure_, absl::OkStatus());
}

absl::Status SqliteDatabase::Configure(const char* statements) {
  const std::lock_guard lock(mutex_);
  RunAll(statements);
  return std::exchange(failure_, absl::OkStatus());
}

SqlRows SqliteDatabase::Run(const char* sql, std::initializer_list<SqlArgument> arguments) {
  if (!failure_.ok()) return {};
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr && !Check(sqlite3_prepare_v2(handle_, sql, -1, &statement, nullptr))) {
    return {};
  }
  int place = 0;
  for (const SqlArgument& argument : arguments) Check(Bind(statement, ++place, argument));
  SqlRows rows;
  while (failure_.ok()) {
    errno = 0;
    const int result = sqlite3_step(statement);
    if (result == SQLITE_DONE) break;
    if (result == SQLITE_ROW || Check(result)) rows.push_back(ReadRow(statement));
  }
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
  if (!failure_.ok()) rows.clear();
  return rows;
}

void SqliteDatabase::RunAll(const char* statements) {
  errno = 0;
  if (failure_.ok()) Check(sqlite3_exec(handle_, statements, nullptr, nullptr, nullptr));
}

bool SqliteDatabase::Check(int result) {
  if (result == SQLITE_OK || !failure_.ok()) return failure_.ok();
  // sqlite3_system_errno() is not set by a commit that fails.
  const int error = result == SQLITE_IOERR || result == SQLITE_CANTOPEN ? errno : 0;
  std::string cause = sqlite3_errmsg(handle_);
  if (error != 0) cause += ": " + std::generic_category().message(error);

  if (result == SQLITE_FULL || error == ENOSPC || error == EDQUOT || error == EFBIG) {
    failure_ = StoreFull(place_, cause);
  } else if (result == SQLITE_TOOBIG) {
    const int most = sqlite3_limit(handle_, SQLITE_LIMIT_LENGTH, -1);
    failure_ = TooLargeToStore(place_, "SQLite's limit is " + std::to_string(most) + " bytes");
  } else if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR) {
    failure_ = StoreDamaged(place_, cause);
  } else if (result == SQLITE_READONLY || result == SQLITE_PERM || result == SQLITE_CANTOPEN) {
    failure_ = StoreRefused(place_, cause);
  } else {
    failure_ = StoreUnavailable(place_, cause);
  }
  return false;
}

}  // namespace posewire
