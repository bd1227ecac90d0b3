// Moves a live character to another graph.
#pragma once

#include "core/runtime/graph/updater.h"

namespace posewire {

// State carries over by node id and by name, and the rest starts fresh. Whatever cannot carry over
// first sends the events that it owes; later ones get `epoch`.
void SwapGraph(const GraphHandle& graph, Time blend_time, int epoch, Updater& updater,
               Character& character);

}  // namespace posewire
