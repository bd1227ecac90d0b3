// Binds the store's types to a statement's parameters, in order. Everything here throws
// SQLite::Exception.
#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>
#include <string_view>

namespace posewire {

// Bound as a BLOB, without a copy. A plain string is bound as TEXT.
struct SqlBlob {
  std::string_view bytes;
};

inline void BindSql(SQLite::Statement& statement, int index, const std::string& text) {
  statement.bind(index, text);
}

// SQLite's integers are signed, so the upper half of these is stored as negative numbers.
inline void BindSql(SQLite::Statement& statement, int index, uint64_t number) {
  statement.bind(index, static_cast<int64_t>(number));
}

// INT_MAX bytes are over SQLite's limit for a row, so a longer value is refused, not cut.
inline void BindSql(SQLite::Statement& statement, int index, SqlBlob blob) {
  statement.bindNoCopy(index, blob.bytes.data(),
                       static_cast<int>(std::min<size_t>(blob.bytes.size(), INT_MAX)));
}

template <typename... Arguments>
SQLite::Statement PrepareSql(const SQLite::Database& database, const char* sql,
                             const Arguments&... arguments) {
  SQLite::Statement statement(database, sql);
  [[maybe_unused]] int index = 0;
  (BindSql(statement, ++index, arguments), ...);
  return statement;
}

// For a statement that gives no rows.
template <typename... Arguments>
void ExecuteSql(const SQLite::Database& database, const char* sql, const Arguments&... arguments) {
  PrepareSql(database, sql, arguments...).exec();
}

}  // namespace posewire
