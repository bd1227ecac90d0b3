#include "client/import/gltf/vrm.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "client/import/gltf/container.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Null if there is nothing at that path.
const nlohmann::json& VrmPart(const nlohmann::json& value,
                              std::initializer_list<const char*> path) {
  static const nlohmann::json kNothing;
  const nlohmann::json* part = &value;
  for (const char* key : path) part = part->contains(key) ? &(*part)[key] : &kNothing;
  return *part;
}

// The node that an object's `node` names; kNoNode if it names none.
int VrmNode(const nlohmann::json& object, const Scene& scene) {
  const nlohmann::json& node = VrmPart(object, {"node"});
  const double index = node.is_number() ? node.get<double>() : -1;
  return index >= 0 && index < static_cast<double>(scene.nodes.size()) ? static_cast<int>(index)
                                                                       : kNoNode;
}

std::string SnakeCase(const std::string& name) {
  std::string snake;
  for (const char c : name) {
    if (absl::ascii_isupper(c) && !snake.empty()) snake += '_';
    snake += absl::ascii_tolower(c);
  }
  return snake;
}

// VRM 0 lists its bones, and counts the thumb's from another one. VRM 1 has an object of them.
absl::Status ReadHumanBones(const nlohmann::json& extension, Scene& scene) {
  const nlohmann::json& bones = VrmPart(extension, {"humanoid", "humanBones"});
  if (!bones.is_structured()) return absl::OkStatus();
  std::set<std::string> roles;
  for (const auto& item : bones.items()) {
    const nlohmann::json& listed = VrmPart(item.value(), {"bone"});
    if (bones.is_array() && !listed.is_string()) continue;
    const std::string role = bones.is_object()
                                 ? SnakeCase(item.key())
                                 : absl::StrReplaceAll(SnakeCase(listed.get<std::string>()),
                                                       {{"thumb_proximal", "thumb_metacarpal"},
                                                        {"thumb_intermediate", "thumb_proximal"}});
    const nlohmann::json& written = VrmPart(item.value(), {"node"});
    if (written.is_null() || written == -1) continue;
    const int node = VrmNode(item.value(), scene);
    if (node == kNoNode) {
      return BadAsset("its humanoid map gives " + Quoted(role) + " a node that the file lacks");
    }
    if (!scene.nodes[node].role.empty() || !roles.insert(role).second) continue;
    scene.nodes[node].role = role;
    scene.nodes[node].joint = true;
  }
  return absl::OkStatus();
}

// An expression's weight is the X position of a node that is no part of the body.
void ReadExpressions(const nlohmann::json& animation, Scene& scene) {
  std::map<int, std::string> expressions;
  std::set<std::string> names;
  for (const char* kind : {"preset", "custom"}) {
    const nlohmann::json& group = VrmPart(animation, {"expressions", kind});
    if (!group.is_object()) continue;
    for (const auto& item : group.items()) {
      if (item.key().empty() || !names.insert(item.key()).second) continue;
      expressions[VrmNode(item.value(), scene)] = item.key();
    }
  }
  const int gaze = VrmNode(VrmPart(animation, {"lookAt"}), scene);
  for (v1::Clip& clip : scene.clips) {
    google::protobuf::RepeatedPtrField<v1::Track> tracks;
    for (v1::Track& track : *clip.mutable_tracks()) {
      const int node = static_cast<int>(track.bone());
      const auto expression = expressions.find(node);
      if (scene.nodes[node].joint || (node != gaze && expression == expressions.end())) {
        tracks.Add(std::move(track));
        continue;
      }
      if (std::exchange(scene.nodes[node].animated, false) && node == gaze) {
        scene.notes.emplace_back("left out its gaze direction, which moves no bone");
      }
      if (node == gaze || track.property() != v1::PROPERTY_POSITION) continue;
      v1::CurveTrack& curve = *clip.add_curves();
      curve.set_name(expression->second);
      *curve.mutable_keys() = track.keys();
      curve.mutable_keys()->clear_values();
      for (int i = 0; i < track.keys().values_size(); i += 3) {
        curve.mutable_keys()->add_values(track.keys().values(i));
      }
    }
    clip.mutable_tracks()->Swap(&tracks);
  }
}

// Lets an expression's curve drive the morph target `index` of the nodes that `shows` accepts.
template <typename Shows>
void BindExpression(const std::string& curve, const nlohmann::json& bind, double full_weight,
                    const Shows& shows, Scene& scene) {
  const nlohmann::json& weight = VrmPart(bind, {"weight"});
  const double factor = weight.is_number() ? weight.get<double>() / full_weight : 1;
  for (Mesh& mesh : scene.meshes) {
    for (Mesh::MorphTarget& target : mesh.morph_targets) {
      if (VrmPart(bind, {"index"}) != target.index || !shows(target.node)) continue;
      std::erase_if(target.drivers, [&](const auto& driver) { return driver.curve == curve; });
      target.drivers.push_back({curve, static_cast<float>(std::clamp(factor, 0.0, 1.0))});
    }
  }
}

void BindExpressions(const nlohmann::json& avatar, Scene& scene) {
  for (const char* kind : {"preset", "custom"}) {
    for (const auto& item : VrmPart(avatar, {"expressions", kind}).items()) {
      for (const nlohmann::json& bind : VrmPart(item.value(), {"morphTargetBinds"})) {
        const auto shows = [&](int node) { return node == VrmNode(bind, scene); };
        BindExpression(item.key(), bind, 1, shows, scene);
      }
    }
  }
}

// VRM 0 binds meshes rather than nodes, in percent. Animations use VRM 1's names for its presets.
void BindOldExpressions(const nlohmann::json& avatar, const nlohmann::json& nodes, Scene& scene) {
  static const std::map<std::string, std::string> kPresets = {{"joy", "happy"},
                                                              {"angry", "angry"},
                                                              {"sorrow", "sad"},
                                                              {"fun", "relaxed"},
                                                              {"a", "aa"},
                                                              {"i", "ih"},
                                                              {"u", "ou"},
                                                              {"e", "ee"},
                                                              {"o", "oh"},
                                                              {"blink", "blink"},
                                                              {"blink_l", "blinkLeft"},
                                                              {"blink_r", "blinkRight"},
                                                              {"lookup", "lookUp"},
                                                              {"lookdown", "lookDown"},
                                                              {"lookleft", "lookLeft"},
                                                              {"lookright", "lookRight"},
                                                              {"neutral", "neutral"}};
  for (const nlohmann::json& group : VrmPart(avatar, {"blendShapeMaster", "blendShapeGroups"})) {
    const auto text = [&](const char* key) {
      return VrmPart(group, {key}).is_string() ? group[key].get<std::string>() : "";
    };
    const auto preset = kPresets.find(text("presetName"));
    for (const nlohmann::json& bind : VrmPart(group, {"binds"})) {
      const auto shows = [&](int node) {
        return nodes.is_array() && node < std::ssize(nodes) &&
               VrmPart(nodes[node], {"mesh"}) == VrmPart(bind, {"mesh"});
      };
      BindExpression(preset == kPresets.end() ? text("name") : preset->second, bind, 100, shows,
                     scene);
    }
  }
}

}  // namespace

absl::Status ApplyVrm(std::string_view bytes, Scene& scene) {
  POSEWIRE_ASSIGN_OR_RETURN(const GltfContainer container, OpenGltf(bytes));
  if (container.json.find("\"VRM") == std::string::npos) return absl::OkStatus();
  const nlohmann::json root = nlohmann::json::parse(container.json, nullptr, false);
  const nlohmann::json& avatar = VrmPart(root, {"extensions", "VRMC_vrm"});
  const nlohmann::json& animation = VrmPart(root, {"extensions", "VRMC_vrm_animation"});
  const nlohmann::json& old_avatar = VrmPart(root, {"extensions", "VRM"});
  if (avatar.is_object()) {
    BindExpressions(avatar, scene);
    return ReadHumanBones(avatar, scene);
  }
  if (animation.is_object()) {
    POSEWIRE_RETURN_IF_ERROR(ReadHumanBones(animation, scene));
    ReadExpressions(animation, scene);
    return absl::OkStatus();
  }
  if (old_avatar.is_object()) scene.to_y_up = {.x = {-1, 0, 0}, .z = {0, 0, -1}};
  BindOldExpressions(old_avatar, VrmPart(root, {"nodes"}), scene);
  return ReadHumanBones(old_avatar, scene);
}

}  // namespace posewire
