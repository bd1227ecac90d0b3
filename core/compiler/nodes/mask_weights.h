// How much of each bone a mask covers.
#pragma once

#include <span>
#include <vector>

#include "core/base/names.h"
#include "posewire/v1/node.pb.h"

namespace posewire {

// The weight of each bone: its parent's, plus the increase of the nearest branch at or above it.
// `parents` is as in Skeleton. A branch whose bone is not in `bones` counts for nothing.
std::vector<double> MaskWeights(const v1::MultiBlendPerBoneNode::Mask& mask, const NameTable& bones,
                                std::span<const int> parents);

}  // namespace posewire
