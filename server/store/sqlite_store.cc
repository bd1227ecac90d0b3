#include "server/store/sqlite_store.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/status.h"
#include "server/store/directory_lock.h"
#include "server/store/failures.h"
#include "server/store/sqlite_database.h"
#include "server/store/sqlite_layout.h"
#include "server/store/stamp.h"

namespace posewire {
namespace {

uint64_t NowInMilliseconds() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

// The rules for sessions are those of redis_store.lua, and one test suite holds both to them.
class SqliteStore final : public Store {
 public:
  SqliteStore(std::unique_ptr<DirectoryLock> lock, std::unique_ptr<SqliteDatabase> database,
              uint64_t generation)
      : lock_(std::move(lock)), db_(std::move(database)), generation_(generation) {}

  std::string Describe() const override { return db_->place(); }
  bool IsShared() const override { return false; }

  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override {
    return Transact<std::optional<LibraryIndex>>([&]() -> std::optional<LibraryIndex> {
      LibraryIndex index{.revision = Revision()};
      if (index.revision == known_revision) return std::nullopt;
      for (auto& row : db_->Run("SELECT key, value FROM library")) {
        index.records.emplace(std::move(row[0].text), std::move(row[1].text));
      }
      return index;
    });
  }

  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override {
    return Transact<uint64_t>([&]() -> absl::StatusOr<uint64_t> {
      if (Revision() != change.base_revision) return LibraryChanged();
      for (const auto& [key, value] : change.set_records) {
        db_->Run("REPLACE INTO library VALUES (?, ?)", {key, value});
      }
      for (const std::string& key : change.removed_records) {
        db_->Run("DELETE FROM library WHERE key = ?", {key});
      }
      for (const Content& content : change.listed) {
        AddContent(content);
        db_->Run("REPLACE INTO listed VALUES (?)", {content.id});
      }
      for (const std::string& id : change.unlisted) {
        db_->Run("DELETE FROM listed WHERE id = ?", {id});
        loose_.insert(id);
      }
      const uint64_t revision = RandomStamp();
      db_->Run("UPDATE meta SET revision = ?", {revision});
      return revision;
    });
  }

  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    return Transact<std::string>([&]() -> absl::StatusOr<std::string> {
      SqlRows rows = db_->Run("SELECT bytes FROM contents WHERE id = ?", {id});
      if (rows.empty()) return ContentNotStored(id);
      return std::move(rows[0][0].text);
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
      for (auto& row : db_->Run("SELECT state FROM states WHERE session = ?", {claim.session})) {
        session.state = std::move(row[0].text);
      }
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
          db_->Run("SELECT name, incarnation, epoch, owner, summary, touched FROM sessions "
                   "WHERE name > ? ORDER BY name LIMIT ?",
                   {after, uint64_t{limit}}));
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
      for (auto& row : db_->Run("SELECT name FROM sessions WHERE expires <= ? "
                                "ORDER BY expires, name LIMIT ?",
                                {NowInMilliseconds(), uint64_t{limit}})) {
        Remove(row[0].text);
        names.push_back(std::move(row[0].text));
      }
      return names;
    });
  }

 private:
  template <typename Value, typename Work>
  absl::StatusOr<Value> Transact(const Work& work) {
    absl::StatusOr<Value> result;
    POSEWIRE_RETURN_IF_ERROR(db_->Transact([&] {
      result = work();
      for (const std::string& id : std::exchange(loose_, {})) {
        db_->Run(
            "DELETE FROM contents WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM listed WHERE id = ?1)"
            " AND NOT EXISTS (SELECT 1 FROM needed WHERE id = ?1)",
            {id});
      }
      return result.status();
    }));
    return result;
  }

  // The rest are for use inside Transact.

  uint64_t Revision() {
    const SqlRows rows = db_->Run("SELECT revision FROM meta");
    return rows.empty() ? 0 : rows[0][0].number;
  }

  void AddContent(const Content& content) {
    if (!db_->Run("SELECT 1 FROM contents WHERE id = ?", {content.id}).empty()) return;
    db_->Run("INSERT INTO contents VALUES (?, ?)", {content.id, SqlBlob{content.bytes()}});
  }

  std::vector<StoredSession> SessionsIn(const SqlRows& rows) const {
    const uint64_t now = NowInMilliseconds();
    std::vector<StoredSession> sessions;
    for (const auto& row : rows) {
      sessions.push_back(
          {.lease = {row[0].text, row[1].number, row[2].number, row[3].text, generation_},
           .summary = row[4].text,
           .silence = std::chrono::milliseconds(now - std::min(now, row[5].number))});
    }
    return sessions;
  }

  absl::StatusOr<StoredSession> Find(const std::string& name, uint64_t if_incarnation) {
    std::vector<StoredSession> found = SessionsIn(db_->Run(
        "SELECT name, incarnation, epoch, owner, summary, touched FROM sessions WHERE name = ?",
        {name}));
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
          db_->Run("SELECT 1 FROM buried WHERE incarnation = ?", {lease.incarnation}).empty();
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
    db_->Run("UPDATE sessions SET summary = ? WHERE name = ?",
             {SqlBlob{write.checkpoint->summary}, name});
    db_->Run("REPLACE INTO states VALUES (?, ?)", {name, SqlBlob{write.checkpoint->state}});
    DropNeeds(name);
    for (const Content& content : write.checkpoint->needs) {
      AddContent(content);
      db_->Run("REPLACE INTO needed VALUES (?, ?)", {name, content.id});
    }
    return absl::OkStatus();
  }

  void SetLease(const Lease& lease, std::chrono::milliseconds lifetime, bool revived) {
    db_->Run(
        "INSERT INTO sessions (name, incarnation, epoch, owner, touched, expires, revived) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?5 + nullif(?6, 0), ?7) ON CONFLICT (name) DO UPDATE SET "
        "epoch = ?3, owner = ?4, touched = ?5, expires = excluded.expires, revived = revived OR ?7",
        {lease.session, lease.incarnation, lease.epoch, lease.owner, NowInMilliseconds(),
         static_cast<uint64_t>(lifetime.count()), uint64_t{revived}});
  }

  void DropNeeds(const std::string& name) {
    for (auto& row : db_->Run("DELETE FROM needed WHERE session = ? RETURNING id", {name})) {
      loose_.insert(std::move(row[0].text));
    }
  }

  void Remove(const std::string& name) {
    // Its owner's lease may be of an earlier generation, and would otherwise bring it back.
    db_->Run("REPLACE INTO buried SELECT incarnation FROM sessions WHERE name = ? AND revived",
             {name});
    db_->Run("DELETE FROM sessions WHERE name = ?", {name});
    db_->Run("DELETE FROM states WHERE session = ?", {name});
    DropNeeds(name);
  }

  std::unique_ptr<DirectoryLock> lock_;
  std::unique_ptr<SqliteDatabase> db_;
  const uint64_t generation_;
  // Contents to remove when the transaction ends, unless something holds them then.
  std::set<std::string> loose_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& directory,
                                                       std::chrono::milliseconds timeout) {
  if (directory.empty()) return InvalidField("", "SQLite needs a data directory");
  POSEWIRE_ASSIGN_OR_RETURN(auto lock, DirectoryLock::Take(directory, timeout));
  POSEWIRE_ASSIGN_OR_RETURN(auto database,
                            SqliteDatabase::Open(directory / "store.sqlite", timeout));
  POSEWIRE_ASSIGN_OR_RETURN(const uint64_t generation, PrepareSqliteLayout(*database));
  return std::make_unique<SqliteStore>(std::move(lock), std::move(database), generation);
}

}  // namespace posewire
