// A scenario told as it plays: what the game asks for, what the graph answers, and pictures.
#pragma once

#include "client/scenario/playback.h"

namespace posewire::cli {

// Plays the remaining steps.
absl::Status TellStory(const ScenarioFile& file, Client& client, Playback* playback);

}  // namespace posewire::cli
