// The first pass of a character's update: transitions and weights, from consumers to producers.
#pragma once

#include "core/runtime/graph/update_context.h"

namespace posewire {

// Fills the scratch's weights, and lists the nodes and players that run in this step.
void WeighNodes(UpdateContext& context, StepScratch& scratch);

// The same for one node, whose own weights are already there. False if its decision has changed
// what earlier nodes were weighed from.
bool WeighNode(int index, UpdateContext& context, StepScratch& scratch);

}  // namespace posewire
