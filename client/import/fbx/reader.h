// Reads FBX files of version 7, as text or binary.
#pragma once

#include "absl/status/statusor.h"
#include "client/import/common/asset_file.h"

namespace posewire {

absl::StatusOr<Scene> ReadFbx(const AssetFile& file);

}  // namespace posewire
