// Gathering a mesh's influences, and checking the result.
#pragma once

#include "absl/status/status.h"
#include "client/import/mesh.h"

namespace posewire {

// Keeps the influence if it is among the vertex's heaviest.
void AddInfluence(Mesh::Influence influence, Mesh::Vertex& vertex);

// Makes each vertex's weights sum to 1; one without any follows the first joint. Fails on an index
// out of range or a number that is not finite.
absl::Status FinishMesh(Mesh& mesh);

}  // namespace posewire
