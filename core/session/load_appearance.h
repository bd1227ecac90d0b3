// Reads one character's recipe and windows at one tick from a saved state.
#pragma once

#include "core/session/stored_form.h"
#include "core/session/stored_names.h"

namespace posewire {

// Adds it to the frame, whose ids must all be lower.
absl::Status LoadAppearance(const StoredAppearance& stored, const StoredNames& names, Frame& frame);

}  // namespace posewire
