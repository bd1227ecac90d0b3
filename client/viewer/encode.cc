#include "client/viewer/encode.h"

#include <google/protobuf/util/json_util.h>

#include <map>

namespace posewire::viewer {
namespace {

using text::Json;

void Append(const Vec3& v, std::vector<float>& numbers) {
  for (const double number : {v.x, v.y, v.z}) numbers.push_back(static_cast<float>(number));
}

Json MaterialJson(const Mesh::Material& material, const Json& image) {
  return {{"colour", material.colour},
          {"metallic", material.metallic},
          {"roughness", material.roughness},
          {"blended", material.blended},
          {"alpha_cutoff", material.alpha_cutoff},
          {"textured", material.textured},
          {"image", image}};
}

Json MorphTargetJson(const Mesh::MorphTarget& target) {
  Json drivers = Json::array();
  for (const auto& [curve, factor] : target.drivers)
    drivers.push_back({{"curve", curve}, {"factor", factor}});
  return {{"drivers", std::move(drivers)},
          {"rest_weight", target.rest_weight},
          {"offsets", Base64(target.offsets)}};
}

Json MeshJson(const Mesh& mesh, const Json& image) {
  std::vector<uint32_t> bones;
  std::vector<float> binds;
  for (const auto& [bone, m] : mesh.joints) {
    bones.push_back(bone);
    for (const Vec3& column : {m.x, m.y, m.z, m.position}) Append(column, binds);
  }
  std::vector<float> positions;
  std::vector<uint32_t> joints;
  std::vector<float> weights;
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    Append(vertex.position, positions);
    for (const auto& [joint, weight] : vertex.influences) {
      joints.push_back(joint);
      weights.push_back(weight);
    }
  }
  Json targets = Json::array();
  for (const Mesh::MorphTarget& target : mesh.morph_targets)
    targets.push_back(MorphTargetJson(target));
  return {{"name", mesh.name},
          {"morph_targets", std::move(targets)},
          {"material", MaterialJson(mesh.material, image)},
          {"bones", Base64(bones)},
          {"binds", Base64(binds)},
          {"positions", Base64(positions)},
          {"joints", Base64(joints)},
          {"weights", Base64(weights)},
          {"triangles", Base64(mesh.triangles)},
          {"normals", Base64(mesh.normals)},
          {"colours", Base64(mesh.colours)},
          {"uvs", Base64(mesh.uvs)}};
}

}  // namespace

std::string MessageJsonText(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
#if GOOGLE_PROTOBUF_VERSION < 5026000
  options.always_print_primitive_fields = true;
#else
  options.always_print_fields_with_no_presence = true;
#endif
  options.preserve_proto_field_names = true;
  std::string json;
  return google::protobuf::util::MessageToJsonString(message, &json, options).ok() ? json : "null";
}

Json MessageJson(const google::protobuf::Message& message) {
  return Json::parse(MessageJsonText(message));
}

absl::Status ParseMessageJson(const std::string& json, google::protobuf::Message* message) {
  const auto status = google::protobuf::util::JsonStringToMessage(json, message);
  if (status.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError("the body is not a " + std::string(message->GetTypeName()) +
                                    ": " + std::string(status.message()));
}

Json SkinJson(const ImportedRig& imported) {
  Json bones = Json::array();
  for (const v1::Bone& bone : imported.rig.bones()) bones.push_back(bone.name());

  std::map<const std::string*, size_t> image_numbers;
  Json images = Json::array();
  Json meshes = Json::array();
  for (const Mesh& mesh : imported.meshes) {
    Json number;
    if (const std::string* image = mesh.material.image.get()) {
      const auto [entry, added] = image_numbers.try_emplace(image, images.size());
      if (added) images.push_back(Base64(*image));
      number = entry->second;
    }
    meshes.push_back(MeshJson(mesh, number));
  }
  return {{"bones", bones}, {"meshes", std::move(meshes)}, {"images", std::move(images)}};
}

std::shared_ptr<const std::string> SkinsText(std::span<const ImportedRig> assets) {
  Json skins = Json::array();
  for (const ImportedRig& asset : assets) skins.push_back(SkinJson(asset));
  return std::make_shared<const std::string>(text::JsonText(skins));
}

}  // namespace posewire::viewer
