#include "server/store/sqlite_errors.h"

#include <SQLiteCpp/Exception.h>
#include <sqlite3.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "server/store/failures.h"

namespace posewire {

absl::Status CatchSqliteErrors(std::string_view place, absl::FunctionRef<absl::Status()> work) {
  try {
    errno = 0;
    return work();
  } catch (const SQLite::Exception& exception) {
    const int result = exception.getErrorCode();
    // sqlite3_system_errno() is not set by a commit that fails.
    const int error = result == SQLITE_IOERR || result == SQLITE_CANTOPEN ? errno : 0;
    std::string cause = exception.what();
    if (error != 0) cause += ": " + std::generic_category().message(error);

    if (result == SQLITE_FULL || error == ENOSPC || error == EDQUOT || error == EFBIG) {
      return StoreFull(place, cause);
    }
    if (result == SQLITE_TOOBIG) return TooLargeToStore(place, cause);
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR) {
      return StoreDamaged(place, cause);
    }
    if (result == SQLITE_READONLY || result == SQLITE_PERM || result == SQLITE_CANTOPEN) {
      return StoreRefused(place, cause);
    }
    return StoreUnavailable(place, cause);
  }
}

}  // namespace posewire
