// The meshes and skins that a Collada file's nodes show.
#pragma once

#include <span>

#include "client/import/collada/nodes.h"

namespace posewire {

// Marks the nodes that skins use as joints, and adds the meshes if they are wanted. One that cannot
// be read is left out, with a warning.
void ReadColladaMeshes(ColladaDocument& document, std::span<const ColladaNode> nodes, bool wanted,
                       Scene& scene);

}  // namespace posewire
