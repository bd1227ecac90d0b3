// Reads one character's recipe and windows at one tick from a saved state.
#pragma once

#include "core/messages/state/stored_form.h"
#include "core/messages/state/stored_names.h"

namespace posewire {

// Adds it to the frame, whose ids must all be lower.
absl::Status LoadCharacterFrame(const StoredCharacterFrame& stored, const StoredNames& names,
                                Frame& frame);

}  // namespace posewire
