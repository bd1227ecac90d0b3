#include "server/store/sqlite_store.h"

#include <SQLiteCpp/Transaction.h>

#include <optional>
#include <utility>

#include "common/mutex.h"
#include "core/base/status.h"
#include "server/store/directory_lock.h"
#include "server/store/failures.h"
#include "server/store/sqlite_errors.h"
#include "server/store/sqlite_layout.h"
#include "server/store/sqlite_tables.h"

namespace posewire {
namespace {

class SqliteStore final : public Store {
 public:
  SqliteStore(std::unique_ptr<DirectoryLock> lock, std::string place, SQLite::Database database)
      : lock_(std::move(lock)), place_(std::move(place)), db_(std::move(database)) {}

  std::string Describe() const override { return place_; }
  bool IsShared() const override { return false; }

  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override {
    return Transact<std::optional<LibraryIndex>>(
        [&](SqliteTables& tables) { return tables.ReadLibrary(known_revision); });
  }

  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override {
    return Transact<uint64_t>([&](SqliteTables& tables) { return tables.ChangeLibrary(change); });
  }

  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    return Transact<std::string>([&](SqliteTables& tables) { return tables.ReadContent(id); });
  }

  absl::StatusOr<Lease> CreateSession(const SessionWrite& first) override {
    return Transact<Lease>([&](SqliteTables& tables) -> absl::StatusOr<Lease> {
      POSEWIRE_RETURN_IF_ERROR(tables.Write(first, /*creating=*/true));
      return first.lease;
    });
  }

  absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) override {
    return Transact<StoredSession>([&](SqliteTables& tables) { return tables.Claim(claim); });
  }

  absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) override {
    return Transact<std::vector<absl::Status>>([&](SqliteTables& tables) {
      std::vector<absl::Status> outcomes;
      for (const SessionWrite& write : writes) {
        outcomes.push_back(tables.Write(write, /*creating=*/false));
      }
      return outcomes;
    });
  }

  // No other server can judge its silence or take its sessions, and the file cannot be rewound
  // while it is open.
  absl::StatusOr<LeaseChanges> Heartbeat(const std::string& /*owner*/) override {
    return LeaseChanges();
  }

  absl::StatusOr<StoredSession> FindSession(const std::string& name) override {
    return Transact<StoredSession>([&](SqliteTables& tables) { return tables.Find(name, 0); });
  }

  absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                          size_t limit) override {
    return Transact<std::vector<StoredSession>>(
        [&](SqliteTables& tables) { return tables.List(after, limit); });
  }

  absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) override {
    const auto remove = [&](SqliteTables& tables) { return tables.Delete(name, if_incarnation); };
    POSEWIRE_ASSIGN_OR_RETURN(const bool found, Transact<bool>(remove));
    return found ? absl::OkStatus() : SessionNotStored(name);
  }

  absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) override {
    return Transact<std::vector<std::string>>(
        [&](SqliteTables& tables) { return tables.Expire(limit); });
  }

 private:
  // Runs `work` in a transaction, one at a time, and commits if it succeeds.
  template <typename Value, typename Work>
  absl::StatusOr<Value> Transact(const Work& work) {
    const MutexLock lock(mutex_);
    absl::StatusOr<Value> result;
    // It rolls back only after a failure's errno has been read.
    std::optional<SQLite::Transaction> transaction;
    POSEWIRE_RETURN_IF_ERROR(CatchSqliteErrors(place_, [&]() POSEWIRE_REQUIRES(mutex_) {
      transaction.emplace(db_);
      SqliteTables tables(db_);
      result = work(tables);
      if (result.ok()) {
        tables.RemoveLooseContents();
        transaction->commit();
      }
      return result.status();
    }));
    return result;
  }

  const std::unique_ptr<DirectoryLock> lock_;
  const std::string place_;
  Mutex mutex_;
  SQLite::Database db_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& directory,
                                                       std::chrono::milliseconds timeout) {
  if (directory.empty()) return InvalidField("", "SQLite needs a data directory");
  POSEWIRE_ASSIGN_OR_RETURN(auto lock, DirectoryLock::Take(directory, timeout));
  const std::filesystem::path file = directory / kSqliteFileName;
  std::unique_ptr<Store> store;
  const auto open_store = [&]() -> absl::Status {
    // A relative path that began with "file:" would be taken for a URI.
    SQLite::Database database(("." / file).native(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                              static_cast<int>(timeout.count()));
    POSEWIRE_RETURN_IF_ERROR(PrepareSqliteLayout(database, file));
    store = std::make_unique<SqliteStore>(std::move(lock), file, std::move(database));
    return absl::OkStatus();
  };
  POSEWIRE_RETURN_IF_ERROR(CatchSqliteErrors(file.native(), open_store));
  return store;
}

}  // namespace posewire
