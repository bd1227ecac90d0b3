// Gets a game's rigs and graphs into an engine, without linking any importer into the game.
#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "posewire/client.h"
#include "posewire/v1/library.pb.h"

namespace posewire {

// Uploads all that `posewire upload --preload-dir DIRECTORY` has written, under the names that it
// was given there, as `posewire-server --preload` would. Returns the graphs in order of file name,
// each with its rig's bones.
//
// Fails, naming the file, at the first that is damaged or refused, and if there is none. Files
// before that one stay uploaded. Uploading the same content again changes nothing, so every game
// process may do it as it starts.
absl::StatusOr<std::vector<v1::GraphInfo>> Preload(Client& client,
                                                   const std::filesystem::path& directory);

}  // namespace posewire
