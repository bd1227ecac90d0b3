#include "client/import/gltf/draco.h"

#include <draco/compression/decode.h>

#include "client/import/common/scene.h"

namespace posewire {

absl::StatusOr<MeshAttributes> DecodeDraco(const gltf::Json& extension, std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) return BadAsset("its KHR_draco_mesh_compression data is damaged");
  const draco::Mesh& mesh = *decoded.value();

  MeshAttributes attributes;
  std::vector<double>& indices = attributes[kIndicesAttribute];
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) indices.push_back(corner.value());
  }
  const gltf::Json& ids = gltf::MemberOf(extension, "attributes");
  for (const auto& id : ids.items()) {
    const std::string& name = id.key();
    const draco::PointAttribute* attribute =
        mesh.GetAttributeByUniqueId(WholeMember(ids, name, -1));
    if (attribute == nullptr) continue;
    const size_t width = attribute->num_components();
    std::vector<double>& values = attributes[name];
    values.resize(mesh.num_points() * width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      attribute->ConvertValue(attribute->mapped_index(point), &values[point.value() * width]);
    }
  }
  return attributes;
}

}  // namespace posewire
