#include "client/import/gltf/material.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/messages.h"

namespace posewire {
namespace {

// A place in a JSON document, which need not exist.
class JsonSpot {
 public:
  explicit JsonSpot(const nlohmann::json* value) : value_(value) {}

  bool exists() const { return value_ != nullptr; }
  int size() const { return exists() && value_->is_array() ? static_cast<int>(value_->size()) : 0; }

  JsonSpot operator[](const char* key) const {
    return JsonSpot(exists() && value_->contains(key) ? &(*value_)[key] : nullptr);
  }
  JsonSpot Item(int index) const {
    return JsonSpot(index >= 0 && index < size() ? &(*value_)[index] : nullptr);
  }

  double Number(double otherwise) const {
    if (!exists() || !value_->is_number()) return otherwise;
    return std::clamp(value_->get<double>(), -kLargestCoordinate, kLargestCoordinate);
  }
  float Share(float otherwise) const {
    return static_cast<float>(std::clamp(Number(otherwise), 0.0, 1.0));
  }
  int Index() const { return static_cast<int>(Number(-1)); }
  std::string Text() const {
    return exists() && value_->is_string() ? value_->get<std::string>() : "";
  }

 private:
  const nlohmann::json* value_;
};

void ReadTextureUse(JsonSpot root, JsonSpot use, GltfMaterial& material) {
  const JsonSpot texture = root["textures"].Item(use["index"].Index());
  const JsonSpot webp = texture["extensions"]["EXT_texture_webp"]["source"];
  const JsonSpot image = root["images"].Item((webp.exists() ? webp : texture["source"]).Index());
  material.finish.textured = use.exists();
  material.image_view = image["bufferView"].Index();
  material.image_uri = image["uri"].Text();
  material.uv_attribute = "TEXCOORD_" + std::to_string(std::max(use["texCoord"].Index(), 0));

  const JsonSpot transform = use["extensions"]["KHR_texture_transform"];
  material.uv_rotation = transform["rotation"].Number(0);
  for (const int axis : {0, 1}) {
    material.uv_offset[axis] = transform["offset"].Item(axis).Number(0);
    material.uv_scale[axis] = transform["scale"].Item(axis).Number(1);
  }
}

GltfMaterial ReadMaterial(JsonSpot root, JsonSpot source) {
  const JsonSpot metal = source["pbrMetallicRoughness"];
  const JsonSpot gloss = source["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  GltfMaterial material;
  Mesh::Material& finish = material.finish;
  const JsonSpot colour = gloss.exists() ? gloss["diffuseFactor"] : metal["baseColorFactor"];
  for (int i = 0; i < 4; ++i) finish.colour[i] = colour.Item(i).Share(1);
  // Where a map that is not read sets these two, the factors alone would make everything metal.
  if (!gloss.exists() && !metal["metallicRoughnessTexture"].exists()) {
    finish.metallic = metal["metallicFactor"].Share(1);
    finish.roughness = metal["roughnessFactor"].Share(1);
  }
  finish.blended = source["alphaMode"].Text() == "BLEND";
  if (source["alphaMode"].Text() == "MASK") finish.alpha_cutoff = source["alphaCutoff"].Share(0.5);
  ReadTextureUse(root, gloss.exists() ? gloss["diffuseTexture"] : metal["baseColorTexture"],
                 material);
  return material;
}

}  // namespace

std::vector<GltfMaterial> ReadGltfMaterials(const nlohmann::json& root) {
  const JsonSpot list = JsonSpot(&root)["materials"];
  std::vector<GltfMaterial> materials;
  materials.reserve(list.size());
  for (int i = 0; i < list.size(); ++i) {
    materials.push_back(ReadMaterial(JsonSpot(&root), list.Item(i)));
  }
  return materials;
}

}  // namespace posewire
