// How an engine's sessions are kept.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/sessions/session_table.h"
#include "posewire/v1/service.pb.h"

namespace posewire {

// How a change is made durable.
enum class Durability : uint8_t {
  // It tells its listener only of queued commands.
  kJournal,
  kCheckpoint,
};

// Decides which sessions are in an engine's memory, and what becomes of them beyond it. It follows
// each one through the ChangeListener that it gave it. Thread-safe.
class SessionPersistence {
 public:
  virtual ~SessionPersistence() = default;

  // Those that are in memory.
  virtual const SessionTable& table() const = 0;

  // The HOST:PORT of the other live server that has the session; empty if none is known to.
  virtual std::string OwnerOf(const std::string& name) = 0;

  // The session, loaded if need be.
  virtual absl::StatusOr<Hosted> Find(const std::string& name) = 0;

  // The same for a caller that will overwrite the session, so it is taken from whoever has it.
  virtual absl::StatusOr<Hosted> Seize(const std::string& name) = 0;

  // Makes a session, or describes it if it has this incarnation already. Fails with SESSION_EXISTS.
  virtual absl::StatusOr<v1::SessionInfo> Create(NewSession made) = 0;
  virtual absl::Status Delete(const std::string& name) = 0;
  virtual absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request) = 0;

  // For a request that has passed CheckAttach(). `reply` is empty.
  virtual absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply) = 0;

  // Comes before a change that no attached writer makes, so that the session's checkpoint no longer
  // passes for its latest state. After a failure the session cannot change.
  virtual absl::Status Activate(const Hosted& session) = 0;

  // Makes a change that no client would replay, and succeeds only once that is durable. If the
  // persistence is failing already, `change` does not run.
  virtual absl::Status Commit(const Hosted& session, Durability durability,
                              absl::FunctionRef<absl::Status()> change) = 0;

  // Returns once the session is durable. Unless `detach_epoch` is 0, that writer leaves first.
  virtual absl::StatusOr<v1::CheckpointSessionResponse> Checkpoint(const Hosted& session,
                                                                   uint64_t detach_epoch) = 0;
  virtual absl::Status Release(const v1::ReleaseSessionRequest& request) = 0;

  // How long the session's oldest change that is not durable has waited. Never waits.
  virtual std::chrono::nanoseconds CheckpointAge(const Hosted& session) const = 0;

  // Lets go of every session, and takes up no more. Returns how many it should have kept and could
  // not. Only one thread may call it.
  virtual size_t Drain() = 0;
};

}  // namespace posewire
