#include "server/store/sqlite_tables.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "server/store/failures.h"
#include "server/store/session_rules.h"
#include "server/store/sqlite_statement.h"
#include "server/store/stamp.h"
#include "server/store/store.h"

namespace posewire {
namespace {

uint64_t NowInMilliseconds() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

std::vector<StoredSession> SessionsIn(SQLite::Statement row) {
  const uint64_t now = NowInMilliseconds();
  const auto text = [&row](int column) { return row.getColumn(column).getString(); };
  const auto number = [&row](int column) -> uint64_t { return row.getColumn(column).getInt64(); };
  std::vector<StoredSession> sessions;
  while (row.executeStep()) {
    sessions.push_back({.lease = {text(0), number(1), number(2), text(3)},
                        .summary = text(4),
                        .silence = std::chrono::milliseconds(now - std::min(now, number(5)))});
  }
  return sessions;
}

}  // namespace

std::optional<LibraryIndex> SqliteTables::ReadLibrary(uint64_t known_revision) const {
  LibraryIndex index{.revision = Revision()};
  if (index.revision == known_revision) return std::nullopt;
  for (auto row = PrepareSql(db_, "SELECT key, value FROM library"); row.executeStep();) {
    index.records.emplace(row.getColumn(0).getString(), row.getColumn(1).getString());
  }
  return index;
}

absl::StatusOr<uint64_t> SqliteTables::ChangeLibrary(const LibraryChange& change) {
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
}

absl::StatusOr<std::string> SqliteTables::ReadContent(const std::string& id) const {
  auto row = PrepareSql(db_, "SELECT bytes FROM contents WHERE id = ?", id);
  if (!row.executeStep()) return ContentNotStored(id);
  return row.getColumn(0).getString();
}

absl::StatusOr<StoredSession> SqliteTables::Claim(const SessionClaim& claim) {
  POSEWIRE_ASSIGN_OR_RETURN(StoredSession session, Find(claim.session, claim.if_incarnation));
  POSEWIRE_ASSIGN_OR_RETURN(session.lease.epoch, JudgeClaim(claim, session.lease));
  session.lease.owner = claim.owner;
  SetLease(session.lease, claim.lifetime);
  session.silence = {};
  auto row = PrepareSql(db_, "SELECT state FROM states WHERE session = ?", claim.session);
  if (row.executeStep()) session.state = row.getColumn(0).getString();
  auto entry =
      PrepareSql(db_, "SELECT serial, entry FROM journal WHERE session = ?", claim.session);
  while (entry.executeStep()) {
    session.journal.emplace(entry.getColumn(0).getInt64(), entry.getColumn(1).getString());
  }
  return session;
}

absl::Status SqliteTables::Write(const SessionWrite& write, bool creating) {
  Lease lease = write.lease;
  const std::string& name = lease.session;
  const absl::StatusOr<StoredSession> stored = Find(name, 0);
  const bool removed =
      PrepareSql(db_, "SELECT 1 FROM tombstones WHERE name = ? AND incarnation = ?", name,
                 lease.incarnation)
          .executeStep();
  POSEWIRE_RETURN_IF_ERROR(JudgeWrite(write, stored.ok() ? &*stored : nullptr, removed, creating));
  if (removed) {
    ExecuteSql(db_, "DELETE FROM tombstones WHERE name = ? AND incarnation = ?", name,
               lease.incarnation);
  }
  if (write.release) lease.owner.clear();
  SetLease(lease, write.lifetime);
  for (const auto& [serial, entry] : write.journal) {
    ExecuteSql(db_, "REPLACE INTO journal VALUES (?, ?, ?)", name, serial, SqlBlob{entry});
  }
  if (!write.checkpoint) return absl::OkStatus();

  const Checkpoint& checkpoint = *write.checkpoint;
  ExecuteSql(db_, "UPDATE sessions SET summary = ? WHERE name = ?", SqlBlob{checkpoint.summary},
             name);
  ExecuteSql(db_, "REPLACE INTO states VALUES (?, ?)", name, SqlBlob{checkpoint.state});
  ExecuteSql(db_, "DELETE FROM journal WHERE session = ? AND serial <= ?", name,
             checkpoint.journal_serial);
  DropNeeds(name);
  for (const Content& content : checkpoint.needs) {
    AddContent(content);
    ExecuteSql(db_, "REPLACE INTO needed VALUES (?, ?)", name, content.id);
  }
  return absl::OkStatus();
}

absl::StatusOr<StoredSession> SqliteTables::Find(const std::string& name,
                                                 uint64_t if_incarnation) const {
  std::vector<StoredSession> found = SessionsIn(PrepareSql(
      db_, "SELECT name, incarnation, epoch, owner, summary, touched FROM sessions WHERE name = ?",
      name));
  if (found.empty() || (if_incarnation != 0 && if_incarnation != found[0].lease.incarnation)) {
    return SessionNotStored(name);
  }
  return std::move(found[0]);
}

std::vector<StoredSession> SqliteTables::List(const std::string& after, size_t limit) const {
  return SessionsIn(PrepareSql(db_,
                               "SELECT name, incarnation, epoch, owner, summary, touched "
                               "FROM sessions WHERE name > ? ORDER BY name LIMIT ?",
                               after, limit));
}

bool SqliteTables::Delete(const std::string& name, uint64_t if_incarnation) {
  const absl::StatusOr<StoredSession> stored = Find(name, if_incarnation);
  const uint64_t incarnation = stored.ok() ? stored->lease.incarnation : if_incarnation;
  if (incarnation == 0) return false;
  const uint64_t now = NowInMilliseconds();
  ExecuteSql(db_, "DELETE FROM tombstones WHERE time <= ? - ?", now,
             static_cast<uint64_t>(kTombstoneLifetime.count()));
  ExecuteSql(db_, "REPLACE INTO tombstones VALUES (?, ?, ?)", name, incarnation, now);
  if (!stored.ok()) return false;
  ExecuteSql(db_, "DELETE FROM sessions WHERE name = ?", name);
  ExecuteSql(db_, "DELETE FROM states WHERE session = ?", name);
  ExecuteSql(db_, "DELETE FROM journal WHERE session = ?", name);
  DropNeeds(name);
  return true;
}

std::vector<std::string> SqliteTables::Expire(size_t limit) {
  std::vector<std::string> names;
  auto row =
      PrepareSql(db_, "SELECT name FROM sessions WHERE expires <= ? ORDER BY expires, name LIMIT ?",
                 NowInMilliseconds(), limit);
  while (row.executeStep()) names.push_back(row.getColumn(0).getString());
  for (const std::string& name : names) Delete(name, 0);
  return names;
}

void SqliteTables::RemoveLooseContents() {
  for (const std::string& id : loose_) {
    ExecuteSql(db_,
               "DELETE FROM contents WHERE id = ?1 "
               "AND NOT EXISTS (SELECT 1 FROM listed WHERE id = ?1) "
               "AND NOT EXISTS (SELECT 1 FROM needed WHERE id = ?1)",
               id);
  }
}

uint64_t SqliteTables::Revision() const {
  auto row = PrepareSql(db_, "SELECT revision FROM meta");
  return row.executeStep() ? row.getColumn(0).getInt64() : 0;
}

void SqliteTables::AddContent(const Content& content) {
  if (PrepareSql(db_, "SELECT 1 FROM contents WHERE id = ?", content.id).executeStep()) return;
  ExecuteSql(db_, "INSERT INTO contents VALUES (?, ?)", content.id, SqlBlob{content.bytes()});
}

void SqliteTables::SetLease(const Lease& lease, std::chrono::milliseconds lifetime) {
  ExecuteSql(db_,
             "INSERT INTO sessions (name, incarnation, epoch, owner, touched, expires, revived) "
             "VALUES (?1, ?2, ?3, ?4, ?5, ?5 + nullif(?6, 0), 0) ON CONFLICT (name) DO UPDATE SET "
             "epoch = ?3, owner = ?4, touched = ?5, expires = excluded.expires",
             lease.session, lease.incarnation, lease.epoch, lease.owner, NowInMilliseconds(),
             static_cast<uint64_t>(lifetime.count()));
}

void SqliteTables::DropNeeds(const std::string& name) {
  auto row = PrepareSql(db_, "DELETE FROM needed WHERE session = ? RETURNING id", name);
  while (row.executeStep()) loose_.insert(row.getColumn(0).getString());
}

}  // namespace posewire
