// A shared store in memory, on a given clock, which a test can fill up and rewind.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "server/store/store.h"

namespace posewire::test {

// tests/server/store holds it to the same answers as Redis.
class MemoryStore final : public Store {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  struct Record {
    StoredSession session;
    std::set<std::string> needs;
    TimePoint touched;
    TimePoint expires;
    uint64_t rewind = 0;
  };

  struct State {
    LibraryIndex index;
    std::map<std::string, std::string> contents;
    std::set<std::string> listed;
    std::map<std::string, Record> records;
    std::set<std::pair<std::string, uint64_t>> tombstones;
    std::map<std::string, TimePoint> heartbeats;
    std::map<std::string, uint64_t> taken;
  };

  explicit MemoryStore(std::function<TimePoint()> now = std::chrono::steady_clock::now)
      : now_(std::move(now)) {}

  State Save() const;
  void Rewind(State state);
  // While it is full, it refuses what a full Redis does.
  void SetFull(bool full);

  std::string Describe() const override { return "memory"; }
  bool IsShared() const override { return true; }
  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override;
  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override;
  absl::StatusOr<std::string> ReadContent(const std::string& id) override;
  absl::StatusOr<Lease> CreateSession(const SessionWrite& first) override;
  absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) override;
  absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) override;
  absl::StatusOr<LeaseChanges> Heartbeat(const std::string& owner) override;
  absl::StatusOr<StoredSession> FindSession(const std::string& name) override;
  absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                          size_t limit) override;
  absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) override;
  absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) override;

 private:
  // These need the lock.
  std::optional<StoredSession> Find(const std::string& name) const;
  absl::Status Write(const SessionWrite& write, bool creating);
  Record& SetLease(const Lease& lease, std::chrono::milliseconds lifetime);
  void Remove(const std::string& name);
  void AddContents(const std::vector<Content>& contents);
  void RemoveLooseContents();

  const std::function<TimePoint()> now_;
  mutable std::mutex mutex_;
  State state_;
  uint64_t revisions_ = 0;
  uint64_t rewind_ = 0;
  TimePoint rewound_at_;
  bool full_ = false;
};

}  // namespace posewire::test
