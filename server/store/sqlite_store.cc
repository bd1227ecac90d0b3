#include "server/store/sqlite_store.h"

#include <SQLiteCpp/Transaction.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "core/base/status.h"
#include "server/store/directory_lock.h"
#include "server/store/failures.h"
#include "server/store/sqlite_errors.h"
#include "server/store/sqlite_layout.h"
#include "server/store/sqlite_statement.h"
#include "server/store/stamp.h"

namespace posewire {
namespace {

uint64_t NowInMilliseconds() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

// The rules for sessions are those of redis_store.lua, and one test suite holds both to them.
class SqliteStore final : public Store {
 public:
  SqliteStore(std::unique_ptr<DirectoryLock> lock, std::string place, SQLite::Database database,
              uint64_t generation)
      : lock_(std::move(lock)),
        place_(std::move(place)),
        db_(std::move(database)),
        generation_(generation) {}

  std::string Describe() const override { return place_; }
  bool IsShared() const override { return false; }

  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override {
    return Transact<std::optional<LibraryIndex>>([&]() -> std::optional<LibraryIndex> {
      LibraryIndex index{.revision = Revision()};
      if (index.revision == known_revision) return std::nullopt;
      for (auto row = PrepareSql(db_, "SELECT key, value FROM library"); row.executeStep();) {
        index.records.emplace(row.getColumn(0).getString(), row.getColumn(1).getString());
      }
      return index;
    });
  }

  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override {
    return Transact<uint64_t>([&]() -> absl::StatusOr<uint64_t> {
      if (Revision() != change.base_revision) return LibraryChanged();
      for (const auto& [key, value] : change.set_records) {
        ExecuteSql(db_, "REPLACE INTO library VALUES (?, ?)", key, value);
      }
      for (const std::string& key : change.removed_records) {
        ExecuteSql(db_, "DELETE FROM library WHERE key = ?", key);
      }
      for (const Content& content : change.listed) {
        AddContent(content);
        ExecuteSql(db_, "REPLACE INTO listed VALUES (?)", content.id);
      }
      for (const std::string& id : change.unlisted) {
        ExecuteSql(db_, "DELETE FROM listed WHERE id = ?", id);
        loose_.insert(id);
      }
      const uint64_t revision = RandomStamp();
      ExecuteSql(db_, "UPDATE meta SET revision = ?", revision);
      return revision;
    });
  }

  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    return Transact<std::string>([&]() -> absl::StatusOr<std::string> {
      auto row = PrepareSql(db_, "SELECT bytes FROM contents WHERE id = ?", id);
      if (!row.executeStep()) return ContentNotStored(id);
      return row.getColumn(0).getString();
    });
  }

  absl::StatusOr<Lease> CreateSession(const SessionWrite& first) override {
    return Transact<Lease>([&]() -> absl::StatusOr<Lease> {
      POSEWIRE_RETURN_IF_ERROR(Write(first, /*creating=*/true));
      Lease lease = first.lease;
      lease.generation = generation_;
      return lease;
    });
  }

  absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) override {
    return Transact<StoredSession>([&]() -> absl::StatusOr<StoredSession> {
      POSEWIRE_ASSIGN_OR_RETURN(StoredSession session, Find(claim.session, claim.if_incarnation));
      Lease& lease = session.lease;
      const uint64_t epoch = claim.epoch == 0 ? lease.epoch + 1 : claim.epoch;
      if (epoch <= lease.epoch || (claim.if_epoch != 0 && claim.if_epoch != lease.epoch)) {
        return EpochIsStale(claim.session, lease.epoch);
      }
      lease.epoch = epoch;
      lease.owner = claim.owner;
      SetLease(lease, claim.lifetime, /*revived=*/false);
      session.silence = {};
      auto row = PrepareSql(db_, "SELECT state FROM states WHERE session = ?", claim.session);
      if (row.executeStep()) session.state = row.getColumn(0).getString();
      return session;
    });
  }

  absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) override {
    return Transact<std::vector<absl::Status>>([&] {
      std::vector<absl::Status> outcomes;
      for (const SessionWrite& write : writes) outcomes.push_back(Write(write, /*creating=*/false));
      return outcomes;
    });
  }

  absl::StatusOr<StoredSession> FindSession(const std::string& name) override {
    return Transact<StoredSession>([&] { return Find(name, 0); });
  }

  absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                          size_t limit) override {
    return Transact<std::vector<StoredSession>>([&] {
      return SessionsIn(
          PrepareSql(db_,
                     "SELECT name, incarnation, epoch, owner, summary, touched FROM sessions "
                     "WHERE name > ? ORDER BY name LIMIT ?",
                     after, limit));
    });
  }

  absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) override {
    const auto removed = Transact<StoredSession>([&] {
      absl::StatusOr<StoredSession> session = Find(name, if_incarnation);
      if (session.ok()) Remove(name);
      return session;
    });
    return removed.status();
  }

  absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) override {
    return Transact<std::vector<std::string>>([&] {
      std::vector<std::string> names;
      auto row = PrepareSql(
          db_, "SELECT name FROM sessions WHERE expires <= ? ORDER BY expires, name LIMIT ?",
          NowInMilliseconds(), limit);
      while (row.executeStep()) names.push_back(row.getColumn(0).getString());
      for (const std::string& name : names) Remove(name);
      return names;
    });
  }

 private:
  // Runs `work` in a transaction, one at a time, and commits if it succeeds.
  template <typename Value, typename Work>
  absl::StatusOr<Value> Transact(const Work& work) {
    const std::lock_guard lock(mutex_);
    absl::StatusOr<Value> result;
    // It rolls back only after a failure's errno has been read.
    std::optional<SQLite::Transaction> transaction;
    POSEWIRE_RETURN_IF_ERROR(CatchSqliteErrors(place_, [&] {
      transaction.emplace(db_);
      loose_.clear();
      result = work();
      if (result.ok()) {
        RemoveLooseContents();
        transaction->commit();
      }
      return result.status();
    }));
    return result;
  }

  // The rest are for use inside Transact.

  void RemoveLooseContents() {
    for (const std::string& id : loose_) {
      ExecuteSql(
          db_,
          "DELETE FROM contents WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM listed WHERE id = ?1)"
          " AND NOT EXISTS (SELECT 1 FROM needed WHERE id = ?1)",
          id);
    }
  }

  uint64_t Revision() {
    auto row = PrepareSql(db_, "SELECT revision FROM meta");
    return row.executeStep() ? row.getColumn(0).getInt64() : 0;
  }

  void AddContent(const Content& content) {
    if (PrepareSql(db_, "SELECT 1 FROM contents WHERE id = ?", content.id).executeStep()) return;
    ExecuteSql(db_, "INSERT INTO contents VALUES (?, ?)", content.id, SqlBlob{content.bytes()});
  }

  std::vector<StoredSession> SessionsIn(SQLite::Statement row) const {
    const uint64_t now = NowInMilliseconds();
    const auto text = [&row](int column) { return row.getColumn(column).getString(); };
    const auto number = [&row](int column) -> uint64_t { return row.getColumn(column).getInt64(); };
    std::vector<StoredSession> sessions;
    while (row.executeStep()) {
      sessions.push_back({.lease = {text(0), number(1), number(2), text(3), generation_},
                          .summary = text(4),
                          .silence = std::chrono::milliseconds(now - std::min(now, number(5)))});
    }
    return sessions;
  }

  absl::StatusOr<StoredSession> Find(const std::string& name, uint64_t if_incarnation) {
    std::vector<StoredSession> found = SessionsIn(PrepareSql(
        db_,
        "SELECT name, incarnation, epoch, owner, summary, touched FROM sessions WHERE name = ?",
        name));
    if (found.empty() || (if_incarnation != 0 && if_incarnation != found[0].lease.incarnation)) {
      return SessionNotStored(name);
    }
    return std::move(found[0]);
  }

  absl::Status Judge(const SessionWrite& write, bool creating) {
    const Lease& lease = write.lease;
    const absl::StatusOr<StoredSession> stored = Find(lease.session, 0);
    if (!stored.ok()) {
      const bool lost =
          lease.generation != generation_ &&
          !PrepareSql(db_, "SELECT 1 FROM buried WHERE incarnation = ?", lease.incarnation)
               .executeStep();
      if (!creating && !lost) return stored.status();
    } else if (stored->lease.incarnation != lease.incarnation) {
      return creating ? SessionAlreadyStored(lease.session) : SessionNotStored(lease.session);
    } else if (lease.epoch <= stored->lease.epoch) {
      const bool current = lease.epoch == stored->lease.epoch && lease.owner == stored->lease.owner;
      return current ? absl::OkStatus() : EpochIsStale(lease.session, stored->lease.epoch);
    }
    return write.checkpoint ? absl::OkStatus() : CheckpointNeeded(lease.session);
  }

  absl::Status Write(const SessionWrite& write, bool creating) {
    POSEWIRE_RETURN_IF_ERROR(Judge(write, creating));
    Lease lease = write.lease;
    if (write.release) lease.owner.clear();
    SetLease(lease, write.lifetime, !creating && lease.generation != generation_);
    if (!write.checkpoint) return absl::OkStatus();

    const std::string& name = lease.session;
    ExecuteSql(db_, "UPDATE sessions SET summary = ? WHERE name = ?",
               SqlBlob{write.checkpoint->summary}, name);
    ExecuteSql(db_, "REPLACE INTO states VALUES (?, ?)", name, SqlBlob{write.checkpoint->state});
    DropNeeds(name);
    for (const Content& content : write.checkpoint->needs) {
      AddContent(content);
      ExecuteSql(db_, "REPLACE INTO needed VALUES (?, ?)", name, content.id);
    }
    return absl::OkStatus();
  }

  void SetLease(const Lease& lease, std::chrono::milliseconds lifetime, bool revived) {
    ExecuteSql(
        db_,
        "INSERT INTO sessions (name, incarnation, epoch, owner, touched, expires, revived) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?5 + nullif(?6, 0), ?7) ON CONFLICT (name) DO UPDATE SET "
        "epoch = ?3, owner = ?4, touched = ?5, expires = excluded.expires, revived = revived OR ?7",
        lease.session, lease.incarnation, lease.epoch, lease.owner, NowInMilliseconds(),
        static_cast<uint64_t>(lifetime.count()), uint64_t{revived});
  }

  void DropNeeds(const std::string& name) {
    auto row = PrepareSql(db_, "DELETE FROM needed WHERE session = ? RETURNING id", name);
    while (row.executeStep()) loose_.insert(row.getColumn(0).getString());
  }

  void Remove(const std::string& name) {
    // Its owner's lease may be of an earlier generation, and would otherwise bring it back.
    ExecuteSql(db_,
               "REPLACE INTO buried SELECT incarnation FROM sessions WHERE name = ? AND revived",
               name);
    ExecuteSql(db_, "DELETE FROM sessions WHERE name = ?", name);
    ExecuteSql(db_, "DELETE FROM states WHERE session = ?", name);
    DropNeeds(name);
  }

  std::unique_ptr<DirectoryLock> lock_;
  const std::string place_;
  std::mutex mutex_;
  SQLite::Database db_;
  const uint64_t generation_;
  // Contents to remove when the transaction ends, unless something holds them then.
  std::set<std::string> loose_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& directory,
                                                       std::chrono::milliseconds timeout) {
  if (directory.empty()) return InvalidField("", "SQLite needs a data directory");
  POSEWIRE_ASSIGN_OR_RETURN(auto lock, DirectoryLock::Take(directory, timeout));
  const std::filesystem::path file = directory / "store.sqlite";
  std::unique_ptr<Store> store;
  POSEWIRE_RETURN_IF_ERROR(CatchSqliteErrors(file.native(), [&]() -> absl::Status {
    // A relative path that began with "file:" would be taken for a URI.
    SQLite::Database database(("." / file).native(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                              static_cast<int>(timeout.count()));
    POSEWIRE_ASSIGN_OR_RETURN(const uint64_t generation, PrepareSqliteLayout(database, file));
    store = std::make_unique<SqliteStore>(std::move(lock), file, std::move(database), generation);
    return absl::OkStatus();
  }));
  return store;
}

}  // namespace posewire
