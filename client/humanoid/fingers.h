// Tells a hand's fingers apart.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "client/humanoid/body_shape.h"

namespace posewire {

// For each of kFingers, its two or three bones from the palm outwards, or none. Fingers are known
// by their names, or else by their distance from the thumb, which starts nearest to the wrist.
std::array<std::vector<int>, 5> FindFingers(const Armature& armature,
                                            std::span<const BoneName> names, const BodyShape& shape,
                                            int hand);

}  // namespace posewire
