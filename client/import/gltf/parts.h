// The parts of a glTF file that need its accessors. Each takes a scene that has the file's nodes.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "client/import/common/scene.h"
#include "client/import/gltf/data.h"

namespace posewire {

// The curve of each morph target, by its node and its place there.
using GltfCurveNames = std::map<std::pair<int, size_t>, std::string>;

// With `name_all`, targets that no clip moves are named too.
absl::StatusOr<GltfCurveNames> ReadGltfClips(GltfData& data, bool name_all, Scene& scene);

// A mesh that cannot be read is left out, with a warning.
void ReadGltfMeshes(GltfData& data, const GltfCurveNames& curves, Scene& scene);

}  // namespace posewire
