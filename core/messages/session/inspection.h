// Describes a graph, and a live character.
#pragma once

#include "core/runtime/base/clock.h"
#include "core/runtime/history/frame.h"
#include "core/runtime/pose/recipe_runner.h"
#include "posewire/v1/inspection.pb.h"

namespace posewire {

v1::GraphOutline OutlineOf(const CompiledGraph& graph);

// `frame` is the latest.
v1::Inspection InspectCharacter(const Character& character, const Frame& frame);

// Adds each node's cost to its inspection, by running it many times on a copy of the character.
void MeasureNodeCosts(const Character& character, NanoClock clock, v1::Inspection& inspection);

}  // namespace posewire
