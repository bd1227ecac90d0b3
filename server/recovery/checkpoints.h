// Sessions to checkpoints and back.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/sessions/session_contents.h"
#include "posewire/storage/v1/checkpoint.pb.h"
#include "server/store/records.h"

namespace posewire {

// The slow part. It also gives the recording a moment to reach the size that the checkpoint names.
absl::StatusOr<Checkpoint> EncodeCheckpoint(const SessionCopy& copy);

// These fail with DATA_LOSS for bytes that are not what EncodeCheckpoint() wrote.
absl::StatusOr<storage::v1::Checkpoint> DecodeCheckpoint(const StoredSession& stored);
absl::StatusOr<storage::v1::CheckpointSummary> DecodeSummary(const StoredSession& stored);
// The entries that follow the serial number `after`, up to the first gap.
absl::StatusOr<std::vector<storage::v1::JournalEntry>> DecodeJournal(const StoredSession& stored,
                                                                     uint64_t after);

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
