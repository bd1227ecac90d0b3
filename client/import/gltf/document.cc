// Only the parts that matter are read, so that a fault in any other refuses no file.
#include "client/import/gltf/document.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/import/common/scene.h"
#include "client/import/gltf/container.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

using Json = nlohmann::json;

constexpr const char* kPointerExtension = "KHR_animation_pointer";

// The member `key` if it is a list, and otherwise an empty list put in its place.
Json& ListAt(Json& object, const char* key) {
  Json& list = object[key];
  if (!list.is_array()) list = Json::array();
  return list;
}

std::string TextAt(const Json& object, const std::string& pointer) {
  const Json::json_pointer path(pointer);
  return object.contains(path) && object[path].is_string() ? object[path].get<std::string>() : "";
}

// glTF lets an integer be written as 2.0 or 2e0.
void MakeWholeNumbersIntegers(Json& value) {
  if (value.is_structured()) {
    for (Json& inner : value) MakeWholeNumbersIntegers(inner);
  } else if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (!std::signbit(number) && number <= INT_MAX && number == std::floor(number)) {
      value = static_cast<unsigned>(number);
    }
  }
}

absl::Status CheckWhole(Json& value, const std::string& where) {
  if (value.is_number_unsigned() && value.get<uint64_t>() <= INT_MAX) return absl::OkStatus();
  return BadAsset(absl::StrCat(where, " must be a whole number from 0 to 2^31 - 1, not ",
                               value.dump(-1, ' ', true).substr(0, 40)));
}

absl::Status CheckMember(const std::string& key, Json& value, const std::string& where);

absl::Status CheckObject(Json& object, const std::string& where) {
  static const std::set<std::string> kOptional = {"mesh", "skin", "node", "bufferView",
                                                  "inverseBindMatrices"};
  if (!object.is_object()) return BadAsset(where + " must be a JSON object");
  for (auto member = object.begin(); member != object.end();) {
    // Some exporters spell "none" as null or -1.
    if (member->is_null() || (kOptional.contains(member.key()) && *member == -1)) {
      member = object.erase(member);
      continue;
    }
    POSEWIRE_RETURN_IF_ERROR(CheckMember(member.key(), *member, JoinPath(where, member.key())));
    ++member;
  }
  return absl::OkStatus();
}

absl::Status CheckItems(Json& list, const std::string& where,
                        absl::Status (*check)(Json&, const std::string&)) {
  if (!list.is_array()) return BadAsset(where + " must be a list");
  for (size_t i = 0; i < list.size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(check(list[i], ItemPath(where, i)));
  }
  return absl::OkStatus();
}

// Within the parts that are kept, a member's name tells its type.
absl::Status CheckMember(const std::string& key, Json& value, const std::string& where) {
  static const std::set<std::string> kWhole = {"buffer",
                                               "bufferView",
                                               "byteLength",
                                               "byteOffset",
                                               "byteStride",
                                               "componentType",
                                               "count",
                                               "input",
                                               "mesh",
                                               "node",
                                               "output",
                                               "sampler",
                                               "inverseBindMatrices",
                                               "skin"};
  static const std::set<std::string> kObjects = {"sparse", "indices", "values"};
  static const std::set<std::string> kObjectLists = {
      "accessors", "animations", "bufferViews", "channels", "nodes", "samplers", "skins"};
  static const std::map<std::string, size_t> kNumberLists = {
      {"translation", 3}, {"rotation", 4}, {"scale", 3}, {"matrix", 16}};

  if (kWhole.contains(key)) return CheckWhole(value, where);
  if (key == "interpolation" && !value.is_string()) return BadAsset(where + " must be text");
  if (key == "normalized" && !value.is_boolean()) return BadAsset(where + " must be true or false");
  // A channel's target is an object, and a buffer view's a number that is never read.
  if (kObjects.contains(key) || (key == "target" && value.is_object())) {
    return CheckObject(value, where);
  }
  if (kObjectLists.contains(key)) return CheckItems(value, where, CheckObject);
  if (key == "children" || key == "joints") return CheckItems(value, where, CheckWhole);
  if (const auto list = kNumberLists.find(key); list != kNumberLists.end()) {
    if (!value.is_array() || value.size() != list->second) {
      return BadAsset(absl::StrCat(where, " must be a list of ", list->second, " numbers"));
    }
    if (!std::all_of(value.begin(), value.end(), [](const Json& v) { return v.is_number(); })) {
      return BadAsset(where + " holds NaN, an infinity or something else that is not a number");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckVersion(const Json& root) {
  const std::string version = TextAt(root, "/asset/version");
  if (version.empty()) return BadAsset("not a glTF file: it has no asset.version");
  if (version != "2" && !version.starts_with("2.")) {
    return BadAsset("this is glTF " + version.substr(0, 20) + "; export it as glTF 2.0");
  }
  // A later 2.x is read as 2.0, unless it says that it cannot be.
  const std::string least = TextAt(root, "/asset/minVersion");
  if (least.empty() || least == "2.0") return absl::OkStatus();
  return BadAsset("it needs a reader of glTF " + least.substr(0, 20) + "; export it as glTF 2.0");
}

// An extension that the file requires may change what a part of an animation means.
absl::Status CheckUnderstood(const Json& part, const Json& required, const std::string& where) {
  if (!part.contains("extensions") || !part["extensions"].is_object()) return absl::OkStatus();
  for (const auto& extension : part["extensions"].items()) {
    if (extension.key() != kPointerExtension &&
        std::find(required.begin(), required.end(), extension.key()) != required.end()) {
      return UnsupportedExtension(extension.key(), where);
    }
  }
  return absl::OkStatus();
}

// Turns "/nodes/4/rotation" into an ordinary target, and "/nodes/4/weights/2" into "weights/2".
void ResolvePointer(Json& target) {
  const std::vector<std::string> parts =
      absl::StrSplit(TextAt(target, absl::StrCat("/extensions/", kPointerExtension, "/pointer")),
                     absl::MaxSplits('/', 3));
  unsigned node = 0;
  if (parts.size() == 4 && parts[1] == "nodes" && absl::SimpleAtoi(parts[2], &node) &&
      !parts[3].starts_with("extensions")) {
    target = {{"node", node}, {"path", parts[3]}};
  } else {
    target = {{"path", kOtherPointerPath}};
  }
}

absl::Status PrepareAnimation(Json& animation, const Json& required, const std::string& where) {
  POSEWIRE_RETURN_IF_ERROR(CheckUnderstood(animation, required, where));
  for (const Json& sampler : ListAt(animation, "samplers")) {
    POSEWIRE_RETURN_IF_ERROR(CheckUnderstood(sampler, required, where));
  }
  for (Json& channel : ListAt(animation, "channels")) {
    if (!channel.contains("sampler") || TextAt(channel, "/target/path").empty()) {
      return BadAsset(where + " has a channel without a sampler or a target path");
    }
    Json& target = channel["target"];
    POSEWIRE_RETURN_IF_ERROR(CheckUnderstood(channel, required, where));
    POSEWIRE_RETURN_IF_ERROR(CheckUnderstood(target, required, where));
    if (target["path"] == kOtherPointerPath) ResolvePointer(target);
  }
  return absl::OkStatus();
}

void PrepareMesh(Json& mesh) {
  if (!mesh.is_object()) mesh = Json::object();
  for (Json& primitive : ListAt(mesh, "primitives")) {
    if (!primitive.contains("indices")) continue;
    if (primitive["attributes"].is_object()) {
      primitive["attributes"][kIndicesAttribute] = primitive["indices"];
    }
    primitive.erase("indices");
  }
}

// The parts of the file that are read, with their types checked.
absl::StatusOr<Json> PartsThatMatter(Json& root) {
  Json parts = Json::object();
  for (const char* key :
       {"asset", "accessors", "animations", "bufferViews", "meshes", "nodes", "skins"}) {
    parts[key] = std::move(root[key]);
  }
  POSEWIRE_RETURN_IF_ERROR(CheckObject(parts, ""));
  const Json& required = parts["extensionsRequired"] = ListAt(root, "extensionsRequired");
  Json& animations = ListAt(parts, "animations");
  for (size_t i = 0; i < animations.size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(PrepareAnimation(animations[i], required, ItemPath("animations", i)));
  }
  for (Json& mesh : ListAt(parts, "meshes")) PrepareMesh(mesh);
  return parts;
}

absl::StatusOr<std::vector<std::vector<int>>> ReadScenes(Json& root) {
  std::vector<std::vector<int>> scenes;
  for (Json& scene : ListAt(root, "scenes")) {
    Json& nodes = ListAt(scene, "nodes");
    POSEWIRE_RETURN_IF_ERROR(
        CheckItems(nodes, ItemPath("scenes", scenes.size()) + ".nodes", CheckWhole));
    scenes.push_back(nodes.get<std::vector<int>>());
  }
  Json& chosen = root["scene"];
  // Some exporters spell "none" as -1.
  if (scenes.empty() || chosen.is_null() || chosen == -1) return scenes;
  POSEWIRE_RETURN_IF_ERROR(CheckWhole(chosen, "scene"));
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(chosen.get<int>(), scenes.size(), "scene", "it"));
  std::swap(scenes.front(), scenes[chosen.get<size_t>()]);
  return scenes;
}

std::vector<GltfBuffer> ReadBuffers(Json& root) {
  std::vector<GltfBuffer> buffers;
  for (const Json& buffer : ListAt(root, "buffers")) {
    const bool sized = buffer.contains("byteLength") && buffer["byteLength"].is_number_unsigned();
    buffers.push_back({TextAt(buffer, "/uri"), sized ? buffer["byteLength"].get<size_t>() : 0});
  }
  return buffers;
}

}  // namespace

absl::StatusOr<GltfDocument> ParseGltf(std::string_view bytes) {
  POSEWIRE_ASSIGN_OR_RETURN(const GltfContainer container, OpenGltf(bytes));
  try {
    Json root = Json::parse(container.json);
    MakeWholeNumbersIntegers(root);
    POSEWIRE_RETURN_IF_ERROR(CheckVersion(root));
    POSEWIRE_ASSIGN_OR_RETURN(const Json parts, PartsThatMatter(root));
    POSEWIRE_ASSIGN_OR_RETURN(gltf::Model model, gltf::ReadModel(parts));
    POSEWIRE_ASSIGN_OR_RETURN(std::vector<std::vector<int>> scenes, ReadScenes(root));
    return GltfDocument{std::move(model), std::move(scenes), ReadBuffers(root), container.binary,
                        ReadGltfMaterials(root)};
  } catch (const Json::exception& error) {
    const std::string text = error.what();  // "[json.exception.kind.number] message"
    return BadAsset("not valid JSON: " + text.substr(text.find(' ') + 1, 240));
  }
}

int WholeMember(const gltf::Json& object, const std::string& key, int otherwise) {
  const Json& number = gltf::MemberOf(object, key);
  return number.is_number_unsigned() && number.get<uint64_t>() <= INT_MAX ? number.get<int>()
                                                                          : otherwise;
}

absl::Status UnsupportedExtension(const std::string& name, const std::string& where) {
  return BadAsset(absl::StrCat(where, " needs the extension ", Quoted(name),
                               ", which is not supported; export without it"));
}

absl::Status CheckIndex(int index, size_t list_size, std::string_view noun,
                        std::string_view where) {
  if (index >= 0 && static_cast<size_t>(index) < list_size) return absl::OkStatus();
  return BadAsset(absl::StrCat(std::string(where), " names ", std::string(noun), " ", index,
                               ", which is out of range: there are ", list_size));
}

}  // namespace posewire
