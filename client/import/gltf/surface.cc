#include "client/import/gltf/surface.h"

#include <algorithm>
#include <cmath>

#include "core/base/messages.h"

namespace posewire {
namespace {

// Empty unless the attribute has `width` sound numbers for each of `count` vertices.
std::vector<float> ReadPerVertex(GltfData& data, const gltf::Primitive& primitive,
                                 const MeshAttributes& decoded, const std::string& name, int width,
                                 size_t count) {
  std::vector<double> values;
  if (decoded.contains(name)) {
    values = decoded.at(name);
  } else if (primitive.attributes.contains(name)) {
    values = data.Read(primitive.attributes.at(name), width).value_or(std::vector<double>());
  }
  const auto in_range = [](double value) { return std::abs(value) <= kLargestCoordinate; };
  if (values.size() != count * width || !std::ranges::all_of(values, in_range)) return {};
  return {values.begin(), values.end()};
}

void TransformUvs(const GltfMaterial& material, std::vector<float>& uvs) {
  const double cosine = std::cos(material.uv_rotation);
  const double sine = std::sin(material.uv_rotation);
  for (size_t i = 0; i < uvs.size(); i += 2) {
    const double u = uvs[i] * material.uv_scale[0];
    const double v = uvs[i + 1] * material.uv_scale[1];
    uvs[i] = static_cast<float>(material.uv_offset[0] + cosine * u + sine * v);
    uvs[i + 1] = static_cast<float>(material.uv_offset[1] - sine * u + cosine * v);
  }
}

}  // namespace

void ReadGltfSurface(GltfData& data, const gltf::Primitive& primitive,
                     const MeshAttributes& decoded, Mesh& mesh) {
  const auto read = [&](const std::string& name, int width) {
    return ReadPerVertex(data, primitive, decoded, name, width, mesh.vertices.size());
  };
  mesh.normals = read("NORMAL", 3);
  mesh.colours = read("COLOR_0", 3);
  const std::vector<float> with_alpha = read("COLOR_0", 4);
  for (size_t i = 0; i < with_alpha.size(); ++i) {
    if (i % 4 != 3) mesh.colours.push_back(with_alpha[i]);
  }

  for (float& component : mesh.colours) component = std::clamp(component, 0.0F, 1.0F);
  if (primitive.material < 0 || primitive.material >= std::ssize(data.materials())) return;
  const GltfMaterial& material = data.materials()[primitive.material];
  mesh.material = material.finish;
  if (!material.finish.textured) return;
  mesh.uvs = read(material.uv_attribute, 2);
  TransformUvs(material, mesh.uvs);
  if (!mesh.uvs.empty()) mesh.material.image = data.ImageOf(material);
}

}  // namespace posewire
