// Where assimp's reading of an FBX file departs from what the file says.
#pragma once

#include <string>
#include <vector>

#include "client/import/fbx/outline.h"

namespace posewire {

// A warning for each kind of departure, with how to export instead. `frame` is in seconds.
std::vector<std::string> FbxLosses(const FbxOutline& outline, double frame);

}  // namespace posewire
