// Writes the character as binary glTF.
#pragma once

#include <string>
#include <vector>

#include "client/demo/clips.h"
#include "client/demo/surface.h"

namespace posewire::demo {

// The body is skinned, and the sword is a rigid mesh on its bone, as props usually are.
std::string WriteGlb(const Surfaces& body, const Surfaces& sword, const std::vector<Clip>& clips);

}  // namespace posewire::demo
