// Runs a character's clip players for one step.
#pragma once

#include "core/runtime/graph/step_scratch.h"

namespace posewire {

// Advances the players of the running nodes, keeps sync groups in step, sends notifies, and
// measures travel. Ends the windows of players that no longer count.
void AdvancePlayers(Character& character, Time dt, StepScratch& scratch, EventSink& events);

// Puts a player that has no open windows at a position, and crosses nothing.
void PlacePlayer(Character& character, const ClipPlayer& player, Time position, bool started);

// Ends the player's open windows at once.
void ClosePlayerWindows(Character& character, const ClipPlayer& player, EventSink& events);

}  // namespace posewire
