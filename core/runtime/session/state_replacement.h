// Gives a character a state that was read from bytes.
#pragma once

#include "core/runtime/graph/character.h"
#include "core/runtime/graph/events.h"

namespace posewire {

// Ends the windows, states and montages that only the old state has open, and begins the windows
// and states that only the new one has, so that every begin still gets one end. `fresh` has the
// character's id and graph.
void ReplaceState(Character fresh, int epoch, EventSink& events, Character& character);

}  // namespace posewire
