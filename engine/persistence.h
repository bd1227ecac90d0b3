// How an engine's sessions are kept.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "engine/sessions/session_table.h"
#include "posewire/v1/service.pb.h"

namespace posewire {

// Decides which sessions are in an engine's memory, and what becomes of them beyond it. It follows
// each one through the ChangeListener that it gave it. Thread-safe.
class SessionPersistence {
 public:
  virtual ~SessionPersistence() = default;

  // Those that are in memory.
  virtual const SessionTable& table() const = 0;

  // The session, loaded if need be. A failure reaches the caller as it is, with any payload.
  virtual absl::StatusOr<Hosted> Find(const std::string& name) = 0;

  // The same for a caller that will overwrite the session, so it is taken from whoever has it.
  virtual absl::StatusOr<Hosted> Seize(const std::string& name) = 0;

  // Makes a session, or describes it if it has this incarnation already. Fails with SESSION_EXISTS.
  virtual absl::StatusOr<v1::SessionInfo> Create(NewSession made) = 0;
  virtual absl::Status Delete(const std::string& name) = 0;
  virtual absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request) = 0;

  // For a request that has passed CheckAttach(). `reply` is empty.
  virtual absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply) = 0;

  // Comes before a step that no attached writer makes, so that the session's checkpoint no longer
  // passes for its latest state.
  virtual void Activate(const Hosted& session) = 0;

  // Returns once the session is durable. Unless `detach_epoch` is 0, that writer leaves first.
  virtual absl::StatusOr<v1::CheckpointSessionResponse> Checkpoint(const Hosted& session,
                                                                   uint64_t detach_epoch) = 0;
  virtual absl::Status Release(const v1::ReleaseSessionRequest& request) = 0;

  // How long the session's oldest change that is not durable has waited. Never waits.
  virtual std::chrono::nanoseconds CheckpointAge(const Hosted& session) const = 0;

  // Lets go of every session, and takes up no more. Only one thread may call it.
  virtual void Drain() = 0;
};

}  // namespace posewire
