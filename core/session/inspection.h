// Describes a live character.
#pragma once

#include "core/base/clock.h"
#include "core/history/frame.h"
#include "core/pose/recipe_runner.h"
#include "posewire/v1/inspection.pb.h"

namespace posewire {

// `frame` is the latest.
v1::Inspection InspectCharacter(const Character& character, const Frame& frame);

// Adds each node's cost to its inspection, by running it many times on a copy of the character.
void MeasureNodeCosts(const Character& character, NanoClock clock, v1::Inspection& inspection);

}  // namespace posewire
