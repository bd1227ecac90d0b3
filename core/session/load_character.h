// Reads one character from a saved state.
#pragma once

#include "core/session/stored_names.h"

namespace posewire {

// A field that the state does not name gets its initial value.
absl::Status LoadCharacter(const storage::v1::Character& stored, const StoredNames& names,
                           Character& character);

// For a stored position and rotation.
absl::Status CheckStoredPlacement(const Vec3& position, const Quat& rotation);

}  // namespace posewire
