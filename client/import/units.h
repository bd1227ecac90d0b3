// Brings a file to metres and Y up.
#pragma once

#include "client/import/common/scene.h"
#include "client/import/import.h"

namespace posewire {

// The turn that takes `axis` to Y.
Affine TurnToYUp(UpAxis axis);

// Converts by what the scene says of itself unless `options` overrides it, and notes what was done.
// Lengths change on every bone, so none gains a scale; the turn goes into the roots.
void ConvertUnits(const ImportOptions& options, Scene& scene);

}  // namespace posewire
