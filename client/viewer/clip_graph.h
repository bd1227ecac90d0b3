// A graph for looking at assets that have none.
#pragma once

#include "client/import/import.h"
#include "posewire/v1/graph.pb.h"

namespace posewire::viewer {

// Loops the clip that the parameter `clip` selects, and has proposed hitboxes. Without any clip it
// shows the rest pose.
v1::Graph ClipGraph(const ImportedRig& imported);

}  // namespace posewire::viewer
