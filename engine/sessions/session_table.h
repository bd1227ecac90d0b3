// The sessions that are in an engine's memory.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "engine/sessions/hosted_session.h"

namespace posewire {

struct NewSession {
  SessionId id;
  SessionContents contents;
  // May be empty.
  std::string recording;
};

// Names no field.
absl::Status SessionExists(const std::string& name);

// Thread-safe.
class SessionTable {
 public:
  // The sole right to make, load, claim or drop the session of one name. It may be held during
  // slow work: calls on a session that is already here do not need it.
  class NameLock {
   public:
    NameLock(SessionTable& table, std::string name, IfBusy if_busy = IfBusy::kWait);
    ~NameLock();
    NameLock(const NameLock&) = delete;
    NameLock& operator=(const NameLock&) = delete;

    // False if it gave up.
    bool held() const { return held_; }

   private:
    SessionTable& table_;
    std::string name_;
    bool held_ = false;
  };

  explicit SessionTable(Host& host) : host_(host) {}

  // Null if it is not here.
  Hosted Find(const std::string& name) const;
  std::vector<Hosted> All() const;
  absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request) const;

  // SESSION_NOT_FOUND, suggesting a near name here.
  absl::Status NotFound(const std::string& name) const;

  // From now on CheckNotDraining() fails, with SHUTTING_DOWN.
  void StartDraining() { draining_ = true; }
  absl::Status CheckNotDraining() const;
  // Waits for the names that are locked now, and so for sessions that are being made or loaded.
  void AwaitLockedNames();

  // The rest need the name's lock.

  // The answer to a call that would make this session, if the server is draining or the name is
  // taken here: a repeated call gets its own session. Nothing if the call may go ahead.
  std::optional<absl::StatusOr<v1::SessionInfo>> AnswerIfTaken(const SessionId& id) const;
  // A new session is built, at epoch 1, and then opened: that starts its recording, inserts it and
  // describes it.
  absl::StatusOr<Hosted> Build(NewSession made, std::unique_ptr<ChangeListener> listener) const;
  absl::StatusOr<v1::SessionInfo> Open(const Hosted& session, const std::string& recording);
  // Also starts it.
  void Insert(const Hosted& session);
  // Also closes it, as HostedSession::Close() does.
  void Remove(const Hosted& session, const absl::Status& status, bool finish_recording = true);

 private:
  Host& host_;
  std::atomic<bool> draining_ = false;

  mutable SharedMutex mutex_;
  std::map<std::string, Hosted> sessions_ ABSL_GUARDED_BY(mutex_);

  Mutex names_mutex_;
  CondVar name_unlocked_;
  std::set<std::string> locked_names_ ABSL_GUARDED_BY(names_mutex_);
};

}  // namespace posewire
