// Reads glTF 2.0 files, as text or GLB.
#pragma once

#include "absl/status/statusor.h"
#include "client/import/common/asset_file.h"

namespace posewire {

absl::StatusOr<Scene> ReadGltf(const AssetFile& file);

}  // namespace posewire
