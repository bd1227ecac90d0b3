// The limits on one session.
#pragma once

#include <cstdint>

#include "core/messages/session/message_session.h"
#include "engine/limits/quota.h"

namespace posewire {

SessionLimits SessionLimitsOf(const Limits& limits);

// The options for a new session. The limit on events changes results, so it is written into them,
// and goes wherever the session does.
v1::SessionOptions WithEventLimit(v1::SessionOptions options, const Limits& limits);

// Of a new or a restored session. A refusal's field is relative to the options.
absl::Status CheckLimits(const v1::SessionOptions& options, const Limits& limits);

// A session's part of its server's memory. Room for a character's whole history is reserved when it
// spawns, so that it is a spawn that is refused, and not a step in the middle of a match.
// A session that outgrows its room all the same gives up its oldest history, so a step that adds
// nothing to it is never refused.
class SessionMemory {
 public:
  // For a new or a restored session. The quota must outlive this.
  absl::Status Reserve(const Quota& quota, const MessageSession& session);

  // The same for a recovered session, with the memory that it had on its last server. It may keep
  // that much, whatever the limit on a session now is.
  void Resume(const Quota& quota, const MessageSession& session, Reservation reserved);

  uint64_t reserved_bytes() const { return reserved_.amount(); }

  // Before each step. It costs a look at each command unless the session is to grow.
  absl::Status ReserveForStep(MessageSession& session, const v1::StepRequest& request,
                              GraphResolver resolver);

  // Gives back what the last ReserveForStep() took, for a step that was then refused.
  void Undo();

 private:
  // What the session is expected to grow to.
  struct Shape {
    void Include(const CompiledGraph& graph, bool rollback);
    uint64_t Bytes() const;

    uint64_t characters = 0;
    uint64_t frames = 0;
    // Of one character of the heaviest graph.
    uint64_t state_bytes = 0;
    uint64_t frame_bytes = 0;
    uint64_t capture_bytes = 0;  // Of one captured pose.
    uint64_t capture_slots = 0;
    uint64_t transition_bytes = 0;  // Of the poses that its transitions can capture in one step.
  };

  static Shape ShapeOf(const MessageSession& session);
  Shape ShapeAfter(const MessageSession& session, const v1::StepRequest& request,
                   GraphResolver resolver) const;
  static uint64_t BytesCapturedBy(const v1::StepRequest& request, const Shape& shape);
  void Measure(MessageSession& session);
  absl::Status Grow(const Shape& shape, uint64_t captured_bytes = 0);
  void ShortenHistory(MessageSession& session, uint64_t keep_from);

  const Quota* quota_ = nullptr;
  Reservation reserved_;
  uint64_t most_bytes_ = 0;
  Shape shape_;
  Shape earlier_shape_;
  uint64_t measured_bytes_ = 0;
  // A rough bound on the bytes written since they were measured.
  uint64_t written_bytes_ = 0;
};

}  // namespace posewire
