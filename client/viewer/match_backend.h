// A match on a server, shown read-only.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "client/import/import.h"
#include "client/viewer/backend.h"

namespace posewire::viewer {

// Only reads, at a bounded rate, and only while a page is open. Pausing copies a small match into
// this process, since the server's history would pass while the user looks.
//
// Characters wear the meshes of whichever of `skins` has their bones. Fails if the server lacks the
// session.
absl::StatusOr<std::unique_ptr<Backend>> OpenMatchBackend(std::unique_ptr<Client> server,
                                                          const std::string& address,
                                                          const std::string& session,
                                                          std::span<const ImportedRig> skins);

}  // namespace posewire::viewer
