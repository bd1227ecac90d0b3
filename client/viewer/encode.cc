#include "client/viewer/encode.h"

#include <google/protobuf/util/json_util.h>

#include <map>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"

namespace posewire::viewer {
namespace {

using text::Json;

template <typename Items>
std::string Base64(const Items& items) {
  const auto bytes = std::as_bytes(std::span(items));
  return absl::Base64Escape({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void Append(const Vec3& v, std::vector<float>& numbers) {
  for (const double number : {v.x, v.y, v.z}) numbers.push_back(static_cast<float>(number));
}

Json MaterialJson(const Mesh::Material& material, const Json& image) {
  Json colour = Json::List();
  for (const float channel : material.colour) colour.Add(channel);
  return Json::Object()
      .Set("colour", colour)
      .Set("metallic", material.metallic)
      .Set("roughness", material.roughness)
      .Set("blended", material.blended)
      .Set("alpha_cutoff", material.alpha_cutoff)
      .Set("textured", material.textured)
      .Set("image", image);
}

std::string MeshJson(const Mesh& mesh, const Json& image) {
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
  const auto packed = [](const auto& items) { return '"' + Base64(items) + '"'; };
  return ObjectJson({{"name", ValueJson(mesh.name)},
                     {"material", ValueJson(MaterialJson(mesh.material, image))},
                     {"bones", packed(bones)},
                     {"binds", packed(binds)},
                     {"positions", packed(positions)},
                     {"joints", packed(joints)},
                     {"weights", packed(weights)},
                     {"triangles", packed(mesh.triangles)},
                     {"normals", packed(mesh.normals)},
                     {"colours", packed(mesh.colours)},
                     {"uvs", packed(mesh.uvs)}});
}

}  // namespace

std::string MessageJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  options.preserve_proto_field_names = true;
  std::string json;
  return google::protobuf::util::MessageToJsonString(message, &json, options).ok() ? json : "null";
}

absl::Status ParseMessageJson(const std::string& json, google::protobuf::Message* message) {
  const auto status = google::protobuf::util::JsonStringToMessage(json, message);
  if (status.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError("the body is not a " + message->GetTypeName() + ": " +
                                    std::string(status.message()));
}

std::string ObjectJson(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  std::string json = "{";
  for (const auto& [key, value] : members) {
    json.append(json.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(value);
  }
  return json += '}';
}

std::string ListJson(std::span<const std::string> items) {
  return "[" + absl::StrJoin(items, ",") + "]";
}

std::string SkinJson(const ImportedRig& imported) {
  Json bones = Json::List();
  for (const v1::Bone& bone : imported.rig.bones()) bones.Add(bone.name());

  std::map<const std::string*, size_t> image_numbers;
  std::vector<std::string> images;
  std::vector<std::string> meshes;
  for (const Mesh& mesh : imported.meshes) {
    Json number;
    if (const std::string* image = mesh.material.image.get()) {
      const auto [entry, added] = image_numbers.try_emplace(image, images.size());
      if (added) images.push_back('"' + Base64(*image) + '"');
      number = entry->second;
    }
    meshes.push_back(MeshJson(mesh, number));
  }
  return ObjectJson(
      {{"bones", ValueJson(bones)}, {"meshes", ListJson(meshes)}, {"images", ListJson(images)}});
}

}  // namespace posewire::viewer
