// Sessions to snapshots and back.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/messages/session/message_session.h"
#include "engine/archive/sources.h"
#include "engine/archive/versions.h"
#include "posewire/storage/v1/archive.pb.h"

namespace posewire {

// All of a snapshot but its sources and its state.
storage::v1::Snapshot SnapshotHeading(const std::string& name, const MessageSession& session);

// The session with its rigs and graphs, which `packer` then knows to be written.
storage::v1::Snapshot TakeSnapshot(const std::string& name, const MessageSession& session,
                                   SourcePacker& packer);

// A new session in the snapshot's state. Its hash has been checked, unless it is of an earlier
// behaviour version. `sources` gains its graphs.
absl::StatusOr<std::unique_ptr<MessageSession>> OpenSnapshot(const storage::v1::Snapshot& snapshot,
                                                             UnpackedSources& sources,
                                                             const SessionLimits& limits = {});

// The bytes of a snapshot file.
absl::StatusOr<std::string> EncodeSnapshot(const storage::v1::Snapshot& snapshot);

// Refuses, with the reason, a file that is of another kind, cut off, damaged or too new.
absl::StatusOr<storage::v1::Snapshot> DecodeSnapshot(std::string_view file);

}  // namespace posewire
