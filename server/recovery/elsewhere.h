// How an engine says that a session is, or is going, elsewhere.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {

// A server asks Engine::OwnerOf() first and relays the call, so a client gets this only if the
// session has just moved.
inline absl::Status Elsewhere() {
  return Failure(Reason::kSessionElsewhere, "session",
                 "the session has moved to another replica; call again");
}

// For a session whose next owner is not known. `what` is a phrase such as "is changing hands".
inline absl::Status SessionMoved(const std::string& session, const std::string& what) {
  return Failure(Reason::kSessionMoved, "",
                 "session " + Quoted(session) + " " + what + "; try again");
}

}  // namespace posewire
