// What a glTF file's URIs stand for: data within them, or a file beside the asset.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "client/import/common/asset_file.h"

namespace posewire {

bool IsDataUri(const std::string& uri);

// Refuses an absolute path and any scheme but `data`. `where` is the part that has the URI.
absl::StatusOr<std::string> LoadGltfUri(const std::string& uri, const AssetFile& file,
                                        const std::string& where);

}  // namespace posewire
