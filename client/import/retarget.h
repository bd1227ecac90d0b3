// Moves one file's clips to another's skeleton, by bone name.
#pragma once

#include "absl/status/status.h"
#include "client/import/common/scene.h"

namespace posewire {

// Renumbers the tracks of `source` to the bones of `skeleton`, and drops with a warning those that
// match none. Fails if no track matches. Both scenes have been through KeepBones.
absl::Status Retarget(const Scene& skeleton, Scene& source);

}  // namespace posewire
