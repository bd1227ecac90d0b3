// Keeps looping clips in step.
#pragma once

#include "core/runtime/graph/step_scratch.h"

namespace posewire {

// Chooses the group's leader, and rewrites the start, advance and rate of each running member so
// that all cross their markers together. Only the leader keeps `sends_notifies`.
void Synchronise(Character& character, const SyncGroup& group, Time dt, StepScratch& scratch,
                 EventSink& events);

}  // namespace posewire
