// Finds when a take's feet are on the floor.
#pragma once

#include <vector>

#include "client/mocap/take.h"

namespace posewire {

// For each frame, whether that side's ankle or toes are low and move with the floor, which on a
// treadmill moves too.
std::vector<bool> FindContacts(const Take& take, int side);

}  // namespace posewire
