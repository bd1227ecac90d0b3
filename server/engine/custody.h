// Which sessions this server has: making them, taking them from the store, and giving them up.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "server/engine/checkpoint_writer.h"
#include "server/engine/keeper.h"
#include "server/engine/session_table.h"

namespace posewire {

// The same request id always gives the same one, by which a repeated call knows its own session.
uint64_t IncarnationFor(const std::string& request_id);

// Thread-safe. Without a store, a session that is not in memory does not exist. Where another live
// server has the session, calls fail with Elsewhere().
class Custody {
 public:
  Custody(Host& host, Recordings& recordings);

  // Where other servers can reach this one.
  void Advertise(const std::string& address);

  SessionTable& table() { return table_; }

  // The session, which is taken from the store if nobody has it. The second also takes it from a
  // live server, for a caller that will overwrite it.
  absl::StatusOr<Hosted> Find(const std::string& name);
  absl::StatusOr<Hosted> Seize(const std::string& name);

  // Makes and stores a session, or describes it if it has this incarnation already. `recording` may
  // be empty. Fails with SESSION_EXISTS, naming no field.
  absl::StatusOr<v1::SessionInfo> Create(const std::string& name, uint64_t incarnation,
                                         SessionContents contents, const std::string& recording);
  absl::Status Delete(const std::string& name);
  absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request);

  // For a request with `attach`.
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply);

  // Must come before a change to a session at rest, so that its checkpoint no longer passes for its
  // latest state. A store that is away does not fail it.
  void Wake(const Hosted& session);

  // Waits for the store.
  absl::StatusOr<v1::CheckpointSessionResponse> Checkpoint(const Hosted& session);
  absl::Status Release(const v1::ReleaseSessionRequest& request);

  // Hands over every session, and takes up no more. Only one thread may call it.
  void Drain();

 private:
  using NameLock = SessionTable::NameLock;

  std::string owner() const;
  // The address of the other server that has it; empty if there is none, or if it is dead.
  std::string LiveOwnerOf(const StoredSession& stored) const;
  absl::StatusOr<v1::SessionInfo> Describe(const StoredSession& stored) const;
  absl::Status CheckNotDraining() const;

  // These need the name's lock.
  absl::StatusOr<StoredSession> LookUp(const std::string& name);
  absl::StatusOr<Hosted> Fetch(const std::string& name, bool force);
  // An `epoch` of 0 takes the next.
  absl::StatusOr<StoredSession> Claim(const Lease& found, uint64_t epoch);
  absl::StatusOr<Hosted> Load(const StoredSession& found, uint64_t epoch);
  absl::Status AttachHere(const Hosted& session, const v1::StepRequest& request,
                          v1::StepResponse* reply);
  absl::Status AttachFromStore(const v1::StepRequest& request, v1::StepResponse* reply);

  Host& host_;
  Recordings& recordings_;
  const std::string instance_;
  mutable std::mutex mutex_;
  std::string address_;
  std::atomic<bool> draining_ = false;
  SessionTable table_;
  CheckpointWriter writer_;
  Keeper keeper_;
};

}  // namespace posewire
