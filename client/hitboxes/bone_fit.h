// Hitboxes for a character without a mesh.
#pragma once

#include <vector>

#include "client/hitboxes/rest_skeleton.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

// Capsules along the bones. Only `bone` and the shape are set.
std::vector<v1::Hitbox> FitToBones(const RestSkeleton& bones);

}  // namespace posewire
