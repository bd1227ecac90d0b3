// The assets of a folder that holds one character and a file for each clip.
#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

// In order of name, but with the character first: the largest file that has a skinned mesh, or else
// the largest. Hidden files and inner folders are passed over. Fails if there is no asset.
absl::StatusOr<std::vector<std::filesystem::path>> AssetsInFolder(
    const std::filesystem::path& folder);

}  // namespace posewire
