// Brings a file to metres and Y up.
#pragma once

#include "absl/status/status.h"
#include "client/humanoid/roles.h"
#include "client/import/common/scene.h"
#include "client/import/import.h"

namespace posewire {

// The turn that takes `axis` to Y.
Affine TurnToYUp(UpAxis axis);

// Each converts by what the scene says of itself unless `options` overrides it, and notes what was
// done. The turn goes into the roots.
void ConvertAxes(const ImportOptions& options, Scene& scene);

// Lengths change on every bone, so none gains a scale. Where nothing states the unit, a humanoid's
// height gives it, and any other skeleton is in metres, or is refused if it would span over 5 m.
absl::Status ConvertUnit(const ImportOptions& options, const RoleSearch& roles, Scene& scene);

}  // namespace posewire
