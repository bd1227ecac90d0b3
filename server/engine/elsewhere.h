// How an engine says that another replica has a session.
#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "core/base/status.h"

namespace posewire {

inline constexpr char kOwnerPayload[] = "posewire/owner";

// A server relays the call to `owner`, which is HOST:PORT. Within() would lose the address.
inline absl::Status Elsewhere(const std::string& owner) {
  absl::Status status = Failure(absl::StatusCode::kUnavailable, "SESSION_ELSEWHERE", "session",
                                "the session has moved to another replica; call again");
  status.SetPayload(kOwnerPayload, absl::Cord(owner));
  return status;
}

// Nothing unless the status came from Elsewhere().
inline std::optional<std::string> OwnerIn(const absl::Status& status) {
  const auto owner = status.GetPayload(kOwnerPayload);
  return owner ? std::optional(std::string(*owner)) : std::nullopt;
}

}  // namespace posewire
