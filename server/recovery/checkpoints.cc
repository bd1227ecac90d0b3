#include "server/recovery/checkpoints.h"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/snapshot.h"

namespace posewire {
namespace {

absl::Status DamagedCheckpoint(const std::string& session) {
  return Failure(Reason::kStoreDamaged, "",
                 "the stored checkpoint of session " + Quoted(session) + " cannot be read");
}

// The server's limits, raised to what the session holds already.
SessionLimits LimitsThatAdmit(const storage::v1::Snapshot& snapshot, const Limits& server) {
  SessionLimits limits = SessionLimitsOf(server);
  const Commands& queued = snapshot.queued_commands();
  const size_t spawns = std::ranges::count_if(queued, &v1::Command::has_spawn);
  for (const storage::v1::Frame& frame : snapshot.state().frames()) {
    limits.max_characters = std::max(limits.max_characters, spawns + frame.characters_size());
  }
  limits.max_commands = std::max<size_t>(limits.max_commands, queued.size());
  return limits;
}

}  // namespace

absl::StatusOr<Checkpoint> EncodeCheckpoint(const SessionCopy& copy) {
  storage::v1::Checkpoint whole = copy.checkpoint;
  *whole.mutable_snapshot()->mutable_state() = copy.save();
  if (copy.recording) whole.mutable_recording()->set_size(copy.recording_size());
  Checkpoint encoded{.journal_serial = whole.journal_serial()};
  if (!whole.SerializeToString(&encoded.state)) {
    return Failure(Reason::kCheckpointTooLarge, "",
                   "the checkpoint of session " + Quoted(copy.info.name()) + " is over 2 GiB");
  }
  storage::v1::CheckpointSummary summary;
  summary.set_format_version(kFormatVersion);
  summary.set_behavior_version(kBehaviourVersion);
  summary.set_memory_bytes(copy.memory_bytes);
  *summary.mutable_info() = copy.info;
  summary.mutable_info()->clear_watcher_count();
  for (const GraphHandle& graph : copy.graphs) {
    summary.add_graphs(graph->id());
    for (Content& content : ContentsOf(graph)) encoded.needs.push_back(std::move(content));
  }
  encoded.summary = summary.SerializeAsString();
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

absl::StatusOr<std::vector<storage::v1::JournalEntry>> DecodeJournal(const StoredSession& stored,
                                                                     uint64_t after) {
  std::vector<storage::v1::JournalEntry> entries;
  for (uint64_t serial = after + 1; stored.journal.contains(serial); ++serial) {
    if (!entries.emplace_back().ParseFromString(stored.journal.at(serial))) {
      return DamagedCheckpoint(stored.lease.session);
    }
  }
  return entries;
}

absl::StatusOr<Admission> AdmitStored(const StoredSession& stored, const Library& library,
                                      const Quota& quota) {
  POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::CheckpointSummary summary, DecodeSummary(stored));
  const std::string subject = "session " + Quoted(stored.lease.session);
  POSEWIRE_RETURN_IF_ERROR(CheckFormatVersion(subject, summary.format_version()));
  POSEWIRE_RETURN_IF_ERROR(CheckBehaviourVersion(subject, summary.behavior_version()));
  if (const absl::Status known = CheckKnownFieldsDeeply(summary.info().options()); !known.ok()) {
    return StoredByLaterRelease(subject, known);
  }
  Admission admission;
  POSEWIRE_ASSIGN_OR_RETURN(admission.place, quota.ReserveSession());
  POSEWIRE_RETURN_IF_ERROR(quota.ReserveMemory(admission.memory, summary.memory_bytes(), subject));
  for (const std::string& id : summary.graphs()) {
    absl::StatusOr<GraphHandle> graph = library.FindGraph(id);
    // A later checkpoint may have let it go meanwhile.
    if (absl::IsNotFound(graph.status())) continue;
    POSEWIRE_ASSIGN_OR_RETURN(admission.graphs.emplace_back(), std::move(graph));
  }
  return admission;
}

absl::StatusOr<SessionContents> OpenCheckpoint(const storage::v1::Checkpoint& checkpoint,
                                               Admission admission, Library& library,
                                               const Quota& quota) {
  const storage::v1::Snapshot& snapshot = checkpoint.snapshot();
  UnpackedSources sources(library);
  for (const storage::v1::GraphNames& names : snapshot.state().graphs()) {
    POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, library.FindGraph(names.id()));
    sources.Add(graph);
  }
  SessionContents contents{.tick_rate = snapshot.tick_rate(),
                           .place = std::move(admission.place),
                           .earlier_behavior_version = EarlierBehaviourOf(snapshot)};
  if (checkpoint.has_earlier_behavior_version()) {
    contents.earlier_behavior_version = checkpoint.earlier_behavior_version();
  }
  POSEWIRE_ASSIGN_OR_RETURN(
      contents.session, OpenSnapshot(snapshot, sources, LimitsThatAdmit(snapshot, quota.limits())));
  contents.memory.Resume(quota, *contents.session, std::move(admission.memory));
  POSEWIRE_RETURN_IF_ERROR(
      contents.queue.Add(snapshot.queued_commands(), *contents.session, library));
  return contents;
}

}  // namespace posewire
