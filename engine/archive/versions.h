// Which releases' snapshots, recordings and checkpoints this one opens: its own, and all before it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "posewire/storage/v1/archive.pb.h"

namespace posewire {

// The newest format that this release reads, and the one that it writes. It rises with any change
// that an earlier release could not pass over; docs/compatibility.md has the rules.
inline constexpr uint32_t kFormatVersion = 2;

// This release, such as "1.2.0".
std::string ReleaseVersion();

// These fail with FAILED_PRECONDITION, for the reason FORMAT_TOO_NEW or BEHAVIOR_TOO_NEW. `subject`
// begins the message.
absl::Status CheckFormatVersion(const std::string& subject, uint64_t version);
absl::Status CheckBehaviourVersion(const std::string& subject, uint32_t version);

// The snapshot's behaviour version, if it is before this release's.
std::optional<uint32_t> EarlierBehaviourOf(const storage::v1::Snapshot& snapshot);

}  // namespace posewire
