// A Collada file's clips.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "client/import/collada/nodes.h"

namespace posewire {

// `nodes` are those of the scene, which must have its unit.
absl::Status ReadColladaClips(ColladaDocument& document, std::span<const ColladaNode> nodes,
                              Scene& scene);

}  // namespace posewire
