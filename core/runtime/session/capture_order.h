// Captures in the rig's bone order, which does not depend on how a graph lays its bones out.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/pose/capture.h"

namespace posewire {

// kComponents floats a bone.
std::vector<float> BonesInRigOrder(const PoseAssets& assets, const Capture& capture);

// The reverse. `bones` has the right size.
void SetBonesFromRigOrder(const PoseAssets& assets, std::span<const float> bones, Capture& capture);

}  // namespace posewire
