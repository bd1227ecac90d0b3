#include "engine/archive/snapshot.h"

#include "absl/strings/str_cat.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/framing.h"

namespace posewire {

storage::v1::Snapshot SnapshotHeading(const std::string& name, const MessageSession& session) {
  storage::v1::Snapshot snapshot;
  snapshot.set_behavior_version(kBehaviourVersion);
  snapshot.set_written_by(ReleaseVersion());
  snapshot.set_session(name);
  snapshot.set_hash(session.Hash());
  return snapshot;
}

storage::v1::Snapshot TakeSnapshot(const std::string& name, const MessageSession& session,
                                   SourcePacker& packer) {
  storage::v1::Snapshot snapshot = SnapshotHeading(name, session);
  for (const GraphHandle& graph : session.graphs()) packer.Pack(graph, snapshot.mutable_sources());
  *snapshot.mutable_state() = session.Save();
  return snapshot;
}

absl::StatusOr<std::unique_ptr<MessageSession>> OpenSnapshot(const storage::v1::Snapshot& snapshot,
                                                             UnpackedSources& sources,
                                                             const SessionLimits& limits) {
  POSEWIRE_RETURN_IF_ERROR(
      CheckBehaviourVersion("the session that Posewire " + Quoted(snapshot.written_by()) + " saved",
                            snapshot.behavior_version()));
  POSEWIRE_RETURN_IF_ERROR(sources.Unpack(snapshot.sources()));
  auto session = MessageSession::Restore(
      snapshot.state(), [&](const std::string& id) { return sources.Find(id); }, limits);
  if (!session.ok()) return Within("state", session.status());
  if (EarlierBehaviourOf(snapshot)) return session;
  if (const std::string hash = (*session)->Hash(); hash != snapshot.hash()) {
    return DamagedArchive(
        ArchiveKind::kSnapshot,
        "its state has the hash " + hash + ", but was saved with " + Quoted(snapshot.hash()));
  }
  return session;
}

absl::StatusOr<std::string> EncodeSnapshot(const storage::v1::Snapshot& snapshot) {
  std::string file = ArchiveHeader(ArchiveKind::kSnapshot);
  POSEWIRE_RETURN_IF_ERROR(AppendBlock(snapshot, &file));
  return file;
}

absl::StatusOr<storage::v1::Snapshot> DecodeSnapshot(std::string_view file) {
  constexpr ArchiveKind kKind = ArchiveKind::kSnapshot;
  POSEWIRE_RETURN_IF_ERROR(CheckArchiveHeader(kKind, file));
  const std::string_view block = file.substr(kArchiveHeaderSize);
  POSEWIRE_ASSIGN_OR_RETURN(const uint64_t size, BlockSize(kKind, block, block.size()));
  if (size < block.size()) {
    return DamagedArchive(kKind, absl::StrCat(block.size() - size, " bytes follow its end"));
  }
  storage::v1::Snapshot snapshot;
  POSEWIRE_RETURN_IF_ERROR(ParseBlock(kKind, block, &snapshot));
  return snapshot;
}

}  // namespace posewire
