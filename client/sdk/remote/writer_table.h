// The writers of the sessions that one remote client has made or stepped.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "client/sdk/remote/session_writer.h"
#include "common/mutex.h"

namespace posewire {

// A client is not told when a session expires, or when someone else deletes it. So each new writer
// first retires a few that have lain idle, whose streams and steps would otherwise pile up.
// Thread-safe.
class WriterTable {
 public:
  using Clock = std::chrono::steady_clock;

  explicit WriterTable(Connection& connection, Clock::duration idle_after = std::chrono::minutes(1))
      : connection_(connection), idle_after_(idle_after) {}
  // Finishes them all.
  ~WriterTable();
  WriterTable(const WriterTable&) = delete;
  WriterTable& operator=(const WriterTable&) = delete;

  // Null if it has none.
  std::shared_ptr<SessionWriter> Find(const std::string& session);
  // Makes one if need be, and counts as a use of it.
  std::shared_ptr<SessionWriter> Use(const std::string& session);
  void Forget(const std::string& session);

 private:
  struct Entry {
    std::shared_ptr<SessionWriter> writer;
    Clock::time_point used;
  };

  // Marks them as used, so that no other thread picks them, and so that one which cannot be retired
  // goes to the back of the line.
  std::vector<std::pair<std::string, Entry>> PickIdle();
  void RetireIdle();

  Connection& connection_;
  const Clock::duration idle_after_;
  Mutex mutex_;
  std::unordered_map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
