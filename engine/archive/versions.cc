#include "engine/archive/versions.h"

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/messages/session/message_session.h"

namespace posewire {
namespace {

absl::Status CheckVersion(Reason reason, const std::string& subject, const char* kind,
                          uint64_t version, uint32_t own) {
  if (version <= own) return absl::OkStatus();
  return Failure(
      reason, "",
      absl::StrCat(subject, " has ", kind, " version ", version,
                   ", which is newer than this Posewire's ", own, "; a later release opens it"));
}

}  // namespace

std::string ReleaseVersion() { return POSEWIRE_VERSION; }

absl::Status CheckFormatVersion(const std::string& subject, uint64_t version) {
  return CheckVersion(Reason::kFormatTooNew, subject, "format", version, kFormatVersion);
}

absl::Status CheckBehaviourVersion(const std::string& subject, uint32_t version) {
  return CheckVersion(Reason::kBehaviorTooNew, subject, "behaviour", version, kBehaviourVersion);
}

std::optional<uint32_t> EarlierBehaviourOf(const storage::v1::Snapshot& snapshot) {
  if (snapshot.behavior_version() >= kBehaviourVersion) return std::nullopt;
  return snapshot.behavior_version();
}

}  // namespace posewire
