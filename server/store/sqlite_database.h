// A thin layer over SQLite: cached statements, and transactions that fail as a whole.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

struct sqlite3;
struct sqlite3_stmt;

namespace posewire {

// Bound as a BLOB; a plain string is bound as TEXT.
struct SqlBlob {
  std::string_view bytes;
};
// SQLite's integers are signed, so the upper half of these is stored as negative numbers.
using SqlArgument = std::variant<uint64_t, std::string_view, SqlBlob>;

// A column's value, in whichever field suits its type.
struct SqlCell {
  uint64_t number = 0;
  std::string text;
};
using SqlRows = std::vector<std::vector<SqlCell>>;

// Failures are those of store.h.
class SqliteDatabase {
 public:
  // `timeout` is how long to wait for another program's lock on the file.
  static absl::StatusOr<std::unique_ptr<SqliteDatabase>> Open(const std::filesystem::path& file,
                                                              std::chrono::milliseconds timeout);
  ~SqliteDatabase();
  SqliteDatabase(const SqliteDatabase&) = delete;
  SqliteDatabase& operator=(const SqliteDatabase&) = delete;

  const std::string& place() const { return place_; }

  // Runs `work` in a transaction, one at a time, and commits if it succeeds. A failed statement's
  // error wins over what `work` returns. Thread-safe.
  absl::Status Transact(const std::function<absl::Status()>& work);

  // The same for statements that may not be in a transaction.
  absl::Status Configure(const char* statements);

  // For `work`. Once a statement has failed, later ones do nothing and give no rows, so `work` need
  // not check each. Run's `sql` is one statement, and a literal.
  SqlRows Run(const char* sql, std::initializer_list<SqlArgument> arguments = {});
  void RunAll(const char* statements);

 private:
  explicit SqliteDatabase(std::string place) : place_(std::move(place)) {}

  // Records the failure, if it is one and the first. Returns whether all is well.
  bool Check(int result);

  std::string place_;
  std::mutex mutex_;
  sqlite3* handle_ = nullptr;
  std::map<const char*, sqlite3_stmt*> statements_;
  absl::Status failure_;
};

}  // namespace posewire
