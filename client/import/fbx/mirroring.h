// One spelling for the scale of a mirrored bone.
#pragma once

#include "client/import/common/scene.h"

namespace posewire {

// Moves a minus sign on a bone's Y or Z scale into its rotation, as half a turn, so that at most X
// is negative. Its matrix stays the same. 3ds Max mirrors by (-1, -1, -1), which would put the
// whole rig on the kernels' slowest path. A bone whose signs ever change is left alone. The clips'
// keys must be linear, and a bone with a scale track must have one for its rotation.
void MirrorOnlyAlongX(Scene& scene);

}  // namespace posewire
