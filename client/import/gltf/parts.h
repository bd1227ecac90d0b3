// The parts of a glTF file that need its accessors. Each takes a scene that has the file's nodes.
#pragma once

#include "absl/status/status.h"
#include "client/import/common/scene.h"
#include "client/import/gltf/data.h"

namespace posewire {

absl::Status ReadGltfClips(GltfData& data, Scene& scene);

// A mesh that cannot be read is left out, with a warning.
void ReadGltfMeshes(GltfData& data, Scene& scene);

}  // namespace posewire
