// How a Collada node moves under one clip's channels.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/collada/channels.h"
#include "client/import/collada/nodes.h"
#include "client/import/common/baking.h"

namespace posewire {

// Of two channels for one number, the later counts. Fails if they give the node shear.
absl::StatusOr<std::vector<TransformKey>> BakeColladaNode(
    const ColladaNode& node, std::span<const ColladaChannel* const> channels,
    const Timeline& timeline, double tolerance, WorkBudget& budget);

}  // namespace posewire
