#include "server/engine/checkpoints.h"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/archive/snapshot.h"

namespace posewire {
namespace {

absl::Status DamagedCheckpoint(const std::string& session) {
  return Failure(absl::StatusCode::kDataLoss, "STORE_DAMAGED", "",
                 "the stored checkpoint of session " + Quoted(session) + " cannot be read");
}

}  // namespace

absl::StatusOr<Checkpoint> EncodeCheckpoint(const SessionCopy& copy) {
  storage::v1::Checkpoint whole = copy.checkpoint;
  *whole.mutable_snapshot()->mutable_state() = copy.save();
  Checkpoint encoded;
  if (!whole.SerializeToString(&encoded.state)) {
    return Failure(absl::StatusCode::kResourceExhausted, "CHECKPOINT_TOO_LARGE", "",
                   "the checkpoint of session " + Quoted(copy.lease.session) + " is over 2 GiB");
  }
  storage::v1::CheckpointSummary summary;
  summary.set_behaviour_version(kBehaviourVersion);
  *summary.mutable_info() = copy.info;
  summary.mutable_info()->clear_watcher_count();
  encoded.summary = summary.SerializeAsString();
  for (const GraphHandle& graph : copy.graphs) {
    for (Content& content : ContentsOf(graph)) encoded.needs.push_back(std::move(content));
  }
  // A file that falls short costs only the recording, which is no reason to hold the session back.
  constexpr auto kRecordingPatience = std::chrono::milliseconds(100);
  if (copy.recording) std::ignore = copy.recording->writer.spool().Flush(kRecordingPatience);
  return encoded;
}

absl::StatusOr<storage::v1::Checkpoint> DecodeCheckpoint(const StoredSession& stored) {
  storage::v1::Checkpoint checkpoint;
  if (checkpoint.ParseFromString(stored.state) && checkpoint.has_snapshot()) return checkpoint;
  return DamagedCheckpoint(stored.lease.session);
}

absl::StatusOr<storage::v1::CheckpointSummary> DecodeSummary(const StoredSession& stored) {
  storage::v1::CheckpointSummary summary;
  if (summary.ParseFromString(stored.summary) && summary.has_info()) return summary;
  return DamagedCheckpoint(stored.lease.session);
}

absl::StatusOr<SessionContents> OpenCheckpoint(const storage::v1::Checkpoint& checkpoint,
                                               Library& library, const Quota& quota) {
  const storage::v1::Snapshot& snapshot = checkpoint.snapshot();
  UnpackedSources sources(library);
  for (const storage::v1::GraphNames& names : snapshot.state().graphs()) {
    POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, library.FindGraph(names.id()));
    sources.Add(graph);
  }
  SessionContents contents{.tick_rate = snapshot.tick_rate()};
  POSEWIRE_ASSIGN_OR_RETURN(contents.place, quota.ReserveSession());
  // A deploy that lowers a limit must not end the matches that are over it.
  SessionLimits limits = SessionLimitsOf(quota.limits());
  for (const storage::v1::Frame& frame : snapshot.state().frames()) {
    limits.max_characters = std::max<size_t>(limits.max_characters, frame.characters_size());
  }
  POSEWIRE_ASSIGN_OR_RETURN(contents.session, OpenSnapshot(snapshot, sources, limits));
  POSEWIRE_RETURN_IF_ERROR(contents.memory.Cover(quota, *contents.session));
  POSEWIRE_RETURN_IF_ERROR(
      contents.queue.Add(snapshot.queued_commands(), *contents.session, library));
  return contents;
}

}  // namespace posewire
