// An FBX geometry's polygons, with the normals, UVs and materials that its layers give them.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/budget.h"
#include "client/import/fbx/materials.h"

namespace posewire {

// A mesh for each material that has triangles. `points` has the geometry's control points, moved by
// `geometric`, with their skin and morph targets. A point becomes a vertex for each normal and UV
// that it has. A layer that is damaged is left out.
absl::StatusOr<std::vector<Mesh>> SplitFbxPolygons(const Mesh& points, const FbxRecord& geometry,
                                                   const Affine& geometric,
                                                   std::span<const FbxMaterial> materials,
                                                   WorkBudget& budget);

}  // namespace posewire
