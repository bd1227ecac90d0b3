// How an engine says that a session is, or is going, elsewhere.
#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {

inline constexpr char kOwnerPayload[] = "posewire/owner";

// A server relays the call to `owner`, which is HOST:PORT. Within() would lose the address.
inline absl::Status Elsewhere(const std::string& owner) {
  absl::Status status = Failure(Reason::kSessionElsewhere, "session",
                                "the session has moved to another replica; call again");
  status.SetPayload(kOwnerPayload, absl::Cord(owner));
  return status;
}

// Nothing unless the status came from Elsewhere().
inline std::optional<std::string> OwnerIn(const absl::Status& status) {
  const auto owner = status.GetPayload(kOwnerPayload);
  return owner ? std::optional(std::string(*owner)) : std::nullopt;
}

// For a session whose next owner is not known. `what` is a phrase such as "is changing hands".
inline absl::Status SessionMoved(const std::string& session, const std::string& what) {
  return Failure(Reason::kSessionMoved, "",
                 "session " + Quoted(session) + " " + what + "; try again");
}

}  // namespace posewire
