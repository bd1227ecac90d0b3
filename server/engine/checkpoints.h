// Sessions to checkpoints and back.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/session/session.h"
#include "posewire/storage/v1/checkpoint.pb.h"
#include "server/engine/command_queue.h"
#include "server/engine/recordings.h"
#include "server/limits/session_limits.h"
#include "server/store/records.h"

namespace posewire {

// What a snapshot holds.
struct SessionContents {
  std::unique_ptr<Session> session;
  double tick_rate = 0;
  CommandQueue queue;
  SessionMemory memory;
  // Among the server's sessions. Contents that replace others have none, and take over theirs.
  Reservation place;
  // As in `SessionInfo`.
  std::optional<uint32_t> earlier_behavior_version;
};

// A session at one moment. It is quick to take, and is encoded on another thread.
struct SessionCopy {
  Lease lease;
  // Without the snapshot's state, which `save` gives.
  storage::v1::Checkpoint checkpoint;
  std::function<storage::v1::SessionState()> save;
  v1::SessionInfo info;
  std::vector<GraphHandle> graphs;
  uint64_t memory_bytes = 0;
  // How often the session had been replaced.
  uint64_t replacements = 0;
  // May be null.
  std::shared_ptr<LiveRecording> recording;
};

// The slow part. It also gives the recording a moment to reach the size that the checkpoint names.
absl::StatusOr<Checkpoint> EncodeCheckpoint(const SessionCopy& copy);

// These fail with DATA_LOSS for bytes that are not what EncodeCheckpoint() wrote.
absl::StatusOr<storage::v1::Checkpoint> DecodeCheckpoint(const StoredSession& stored);
absl::StatusOr<storage::v1::CheckpointSummary> DecodeSummary(const StoredSession& stored);

// What a server sets aside for a stored session.
struct Admission {
  Reservation place;
  Reservation memory;
  std::vector<GraphHandle> graphs;
};

// Fails if the session is of a later release, or if this server has no room for it. It comes before
// the claim, so that a refusal leaves the session as it was for a server that can go on with it.
absl::StatusOr<Admission> AdmitStored(const StoredSession& stored, const Library& library,
                                      const Quota& quota);

// Builds the session as OpenSnapshot() does. A deploy that lowers a limit must not end the matches
// that are over it, so no limit refuses what the checkpoint holds.
absl::StatusOr<SessionContents> OpenCheckpoint(const storage::v1::Checkpoint& checkpoint,
                                               Admission admission, Library& library,
                                               const Quota& quota);

}  // namespace posewire
