// A session with its share of its engine's limits.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "engine/library/resolved_graphs.h"
#include "engine/sessions/host.h"
#include "engine/sessions/session_contents.h"

namespace posewire {

// Reserves memory before it steps, and tells the observer of what a limit turns away without
// failing a call. Not thread-safe.
class BoundedSession {
 public:
  // Takes the session and its memory out of `contents`.
  BoundedSession(Host& host, const std::string& name, SessionContents& contents);

  MessageSession& state() const { return *session_; }
  uint64_t reserved_bytes() const { return memory_.reserved_bytes(); }
  // As in `SessionInfo`.
  std::optional<uint32_t> earlier_behavior_version() const { return earlier_behavior_version_; }

  absl::Status Step(const v1::StepRequest& request, const ResolvedGraphs& graphs,
                    v1::StepResponse* reply);
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request);

  // Fails if the next step's commands together pass a limit. With `grows`, which says that they
  // have gained a spawn or a swap, it also reserves their memory.
  absl::Status ReserveFor(const v1::StepRequest& next, bool grows);

 private:
  void TellOfLimits(const QueryResults& results) const;

  Host& host_;
  std::unique_ptr<MessageSession> session_;
  SessionMemory memory_;
  std::optional<uint32_t> earlier_behavior_version_;
};

}  // namespace posewire
