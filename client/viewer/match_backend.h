// A match on a server, shown read-only.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>

#include "client/import/import.h"
#include "client/viewer/backend.h"

namespace posewire::viewer {

// Only reads, at a bounded rate, and only while a page is open and playing. Fails if the server
// lacks the session.
//
// A break shows as `reconnecting` for the options' `recovery_timeout`, and then as `offline`.
// Characters wear the meshes of whichever of `skins` has their bones.
absl::StatusOr<std::unique_ptr<Backend>> OpenMatchBackend(const std::string& address,
                                                          RemoteOptions options,
                                                          const std::string& session,
                                                          std::span<const ImportedRig> skins);

}  // namespace posewire::viewer
