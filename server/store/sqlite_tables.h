// The statements behind the SQLite store.
#pragma once

#include <SQLiteCpp/Database.h>

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/store/records.h"

namespace posewire {

// One transaction's access to the tables. Its calls are those of store.h, and throw
// SQLite::Exception.
class SqliteTables {
 public:
  explicit SqliteTables(SQLite::Database& database) : db_(database) {}

  std::optional<LibraryIndex> ReadLibrary(uint64_t known_revision) const;
  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change);
  absl::StatusOr<std::string> ReadContent(const std::string& id) const;

  absl::StatusOr<StoredSession> Claim(const SessionClaim& claim);
  absl::Status Write(const SessionWrite& write, bool creating);
  // Unless `if_incarnation` is 0, only that one.
  absl::StatusOr<StoredSession> Find(const std::string& name, uint64_t if_incarnation) const;
  std::vector<StoredSession> List(const std::string& after, size_t limit) const;
  // False if the store lacks it.
  bool Delete(const std::string& name, uint64_t if_incarnation);
  std::vector<std::string> Expire(size_t limit);

  // Before the commit: removes the contents that have lost their last use.
  void RemoveLooseContents();

 private:
  uint64_t Revision() const;
  void AddContent(const Content& content);
  void SetLease(const Lease& lease, std::chrono::milliseconds lifetime);
  void DropNeeds(const std::string& name);

  SQLite::Database& db_;
  std::set<std::string> loose_;
};

}  // namespace posewire
