// The sessions that are in an engine's memory.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/engine/hosted_session.h"

namespace posewire {

using Hosted = std::shared_ptr<HostedSession>;

// Thread-safe.
class SessionTable {
 public:
  // The sole right to make, load, claim or drop the session of one name. It may be held while the
  // store answers: calls on a session that is already here do not need it.
  class NameLock {
   public:
    NameLock(SessionTable& table, std::string name);
    ~NameLock();
    NameLock(const NameLock&) = delete;
    NameLock& operator=(const NameLock&) = delete;

   private:
    SessionTable& table_;
    std::string name_;
  };

  // Null if it is not here.
  Hosted Find(const std::string& name) const;
  std::vector<Hosted> All() const;
  absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request) const;

  // SESSION_NOT_FOUND, suggesting the nearest name here.
  absl::Status NotFound(const std::string& name) const;

  // Returns once each name that is locked now has been free for a moment.
  void AwaitNameLocks();

  // These need the name's lock.
  void Insert(const Hosted& session);
  void Remove(const std::string& name);

 private:
  mutable std::shared_mutex mutex_;
  std::map<std::string, Hosted> sessions_;

  std::mutex names_mutex_;
  std::condition_variable name_unlocked_;
  std::set<std::string> locked_names_;
};

}  // namespace posewire
