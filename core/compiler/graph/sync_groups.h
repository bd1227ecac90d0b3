// Lines up the markers of each sync group's clips.
#pragma once

#include "core/compiler/graph/draft.h"
#include "core/compiler/graph/used_clips.h"

namespace posewire {

// Gives each group its period, and each of its players a SyncTrack.
void AlignSyncGroups(const Draft& draft, const UsedClips& clips, CompiledGraph& graph,
                     Problems& problems);

}  // namespace posewire
