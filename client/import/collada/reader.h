// Reads Collada files.
#pragma once

#include "absl/status/statusor.h"
#include "client/import/common/asset_file.h"

namespace posewire {

absl::StatusOr<Scene> ReadCollada(const AssetFile& file);

}  // namespace posewire
