// Meshes under KHR_draco_mesh_compression.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/gltf/document.h"

namespace posewire {

// Each attribute's components by its name, with the triangles' under kIndicesAttribute.
using MeshAttributes = std::map<std::string, std::vector<double>>;

// `extension` is the primitive's, and `bytes` the buffer view that it names. Integers stay whole.
absl::StatusOr<MeshAttributes> DecodeDraco(const gltf::Json& extension, std::string_view bytes);

}  // namespace posewire
