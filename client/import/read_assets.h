// Runs the readers over a list of files, and joins what they give into one rig.
#pragma once

#include <filesystem>
#include <span>

#include "absl/status/statusor.h"
#include "client/import/common/file.h"
#include "client/import/import.h"

namespace posewire {

// In this process. The options have been checked, and their `clips` and `captures` are left to the
// caller.
absl::StatusOr<ImportedRig> ReadAssets(std::span<const std::filesystem::path> files,
                                       const ImportOptions& options,
                                       AssetByteSource source = ReadAssetBytes);

// Only in glTF are meshes left unread unless they are wanted.
bool IsGltfPath(const std::filesystem::path& path);

// The same failure, with the path at the start of its text.
absl::Status InAsset(const std::filesystem::path& path, const absl::Status& status);

}  // namespace posewire
