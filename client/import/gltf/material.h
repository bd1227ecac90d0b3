// What a glTF file says of its materials' base colours.
#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "client/import/common/mesh.h"

namespace posewire {

struct GltfMaterial {
  // Without its image.
  Mesh::Material finish;
  // The base colour's image is in a buffer view, at a URI, or neither.
  int image_view = -1;
  std::string image_uri;
  // The attribute that maps the image, and KHR_texture_transform's change to it.
  std::string uv_attribute = "TEXCOORD_0";
  std::array<double, 2> uv_offset = {0, 0};
  std::array<double, 2> uv_scale = {1, 1};
  double uv_rotation = 0;
};

// A value that is missing or of the wrong type takes its default: no pose depends on a material.
std::vector<GltfMaterial> ReadGltfMaterials(const nlohmann::json& root);

}  // namespace posewire
