// The look of a glTF primitive, for the viewer.
#pragma once

#include "client/import/common/mesh.h"
#include "client/import/gltf/data.h"
#include "client/import/gltf/draco.h"

namespace posewire {

// Gives a mesh that has its vertices the primitive's normals, colours, UVs and material. What
// cannot be read is left out. `decoded` has the attributes that Draco held.
void ReadGltfSurface(GltfData& data, const gltf::Primitive& primitive,
                     const MeshAttributes& decoded, Mesh& mesh);

}  // namespace posewire
