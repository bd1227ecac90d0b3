// Reads one character from a saved state.
#pragma once

#include "core/messages/state/stored_names.h"

namespace posewire {

// A field that the state does not name gets its initial value.
absl::Status LoadCharacter(const storage::v1::Character& stored, const StoredNames& names,
                           Character& character);

}  // namespace posewire
