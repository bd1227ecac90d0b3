#include "server/store/backup.h"

#include <SQLiteCpp/Database.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>

#include "common/file.h"
#include "common/naming.h"
#include "core/base/status.h"
#include "server/store/directory_lock.h"
#include "server/store/failures.h"
#include "server/store/sqlite_errors.h"
#include "server/store/sqlite_layout.h"
#include "server/store/sqlite_statement.h"
#include "server/store/sqlite_store.h"

namespace posewire {
namespace {

namespace fs = std::filesystem;

void RemoveLogOf(const fs::path& database) {
  std::error_code absent;
  for (const char* suffix : {"-wal", "-shm"}) fs::remove(database.native() + suffix, absent);
}

// A name beside `file` to write under, so that `file` is never seen half written.
class Draft {
 public:
  // A relative path that began with "file:" would be taken for a URI.
  explicit Draft(const fs::path& file) : path_(MakeUpName(("." / file).native())) {}
  ~Draft() {
    std::error_code absent;
    fs::remove(path_, absent);
    RemoveLogOf(path_);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const fs::path& path() const { return path_; }

  absl::Status Become(const fs::path& file) const {
    POSEWIRE_ASSIGN_OR_RETURN(File written, File::Open(path_));
    POSEWIRE_RETURN_IF_ERROR(written.Sync());
    RemoveLogOf(file);
    std::error_code cause;
    fs::rename(path_, file, cause);
    return cause ? FileError("write", file, cause) : absl::OkStatus();
  }

 private:
  fs::path path_;
};

absl::Status CheckIsSqlite(const StoreOptions& store) {
  if (store.location == "sqlite") return absl::OkStatus();
  return InvalidField("--store", "must be sqlite; Redis is backed up with its own tools");
}

absl::Status CopyStream(std::istream& from, std::ostream& to, const fs::path& target) {
  if (from.peek() != EOF) to << from.rdbuf();
  // A write that fails part of the way leaves the rest unread.
  if (to.flush() && from.peek() == EOF) return absl::OkStatus();
  return FileError("write", target, {errno, std::generic_category()});
}

absl::Status CheckBackup(const fs::path& copy, const std::string& place) {
  return CatchSqliteErrors(place, [&]() -> absl::Status {
    SQLite::Database database(copy.native(), SQLite::OPEN_READWRITE);
    POSEWIRE_RETURN_IF_ERROR(CheckSqliteLayout(database, place));
    // SQLite reads the missing end of a page as zeros.
    const int64_t size = database
                             .execAndGet(
                                 "SELECT page_count * page_size "
                                 "FROM pragma_page_count, pragma_page_size")
                             .getInt64();
    std::error_code unknown;
    if (std::cmp_less(fs::file_size(copy, unknown), size)) {
      return StoreDamaged(place, "it is cut off");
    }
    const std::string finding = database.execAndGet("PRAGMA integrity_check(1)").getString();
    return finding == "ok" ? absl::OkStatus() : StoreDamaged(place, finding);
  });
}

}  // namespace

absl::Status BackUpStore(const StoreOptions& store, const fs::path& file) {
  POSEWIRE_RETURN_IF_ERROR(CheckIsSqlite(store));
  const fs::path live = store.data_dir / kSqliteFileName;
  POSEWIRE_RETURN_IF_ERROR(File::Open(live).status());
  const bool streams = file == "-";
  if (streams && isatty(STDOUT_FILENO) != 0) {
    return InvalidField("", "a terminal would garble the backup; redirect it, and ask for no TTY");
  }
  if (std::error_code unknown; !streams && fs::exists(file, unknown)) {
    return FileError("create", file, std::make_error_code(std::errc::file_exists));
  }
  const Draft draft(streams ? live : file);
  POSEWIRE_RETURN_IF_ERROR(File::Create(draft.path()).status());
  const auto write_copy = [&]() -> absl::Status {
    const SQLite::Database database(("." / live).native(), SQLite::OPEN_READONLY,
                                    static_cast<int>(store.timeout.count()));
    POSEWIRE_RETURN_IF_ERROR(CheckSqliteLayout(database, live));
    ExecuteSql(database, "VACUUM INTO ?", draft.path().native());
    return absl::OkStatus();
  };
  POSEWIRE_RETURN_IF_ERROR(CatchSqliteErrors(live.native(), write_copy));
  if (!streams) return draft.Become(file);
  std::ifstream copy(draft.path(), std::ios::binary);
  if (!copy) return FileError("read", draft.path(), {errno, std::generic_category()});
  return CopyStream(copy, std::cout, "standard output");
}

absl::Status RestoreStore(const StoreOptions& store, const fs::path& file) {
  POSEWIRE_RETURN_IF_ERROR(CheckIsSqlite(store));
  std::ifstream source;
  if (file != "-") {
    POSEWIRE_RETURN_IF_ERROR(File::Open(file).status());
    source.open(file, std::ios::binary);
  }
  POSEWIRE_ASSIGN_OR_RETURN(const auto lock, DirectoryLock::Take(store.data_dir, store.timeout));
  const fs::path live = store.data_dir / kSqliteFileName;
  const Draft draft(live);
  std::ofstream copy(draft.path(), std::ios::binary);
  POSEWIRE_RETURN_IF_ERROR(CopyStream(file == "-" ? std::cin : source, copy, draft.path()));
  copy.close();
  POSEWIRE_RETURN_IF_ERROR(CheckBackup(draft.path(), file == "-" ? "standard input" : file));
  return draft.Become(live);
}

}  // namespace posewire
