#include "client/import/gltf/model.h"

#include <climits>
#include <utility>

#include "client/import/common/scene.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire::gltf {
namespace {

// Each Read() leaves `out` as it is if the value has another type.
class ModelReader {
 public:
  absl::StatusOr<Model> ReadRoot(const Json& root) {
    Model model;
    Optional(root, "accessors", model.accessors);
    Optional(root, "animations", model.animations);
    Optional(root, "bufferViews", model.buffer_views);
    Optional(root, "meshes", model.meshes);
    Optional(root, "nodes", model.nodes);
    Optional(root, "skins", model.skins);
    Optional(root, "extensionsRequired", model.extensions_required);
    POSEWIRE_RETURN_IF_ERROR(status_);
    return model;
  }

 private:
  template <typename Value>
  void Optional(const Json& object, const char* key, Value& out) {
    const Json& member = MemberOf(object, key);
    if (member.is_null()) return;
    std::string outer = std::exchange(where_, JoinPath(where_, key));
    Read(member, out);
    where_ = std::move(outer);
  }

  template <typename Value>
  void Required(const Json& object, const char* key, Value& out) {
    if (MemberOf(object, key).is_null()) Refuse(key, "is missing");
    Optional(object, key, out);
  }

  void Refuse(const char* key, const std::string& fault) {
    status_.Update(BadAsset("not valid glTF: " + JoinPath(where_, key) + " " + fault));
  }

  template <typename Item>
  void Read(const Json& list, std::vector<Item>& out) {
    if (!list.is_array()) return;
    const std::string outer = where_;
    for (const Json& item : list) {
      if constexpr (std::is_class_v<Item>) where_ = ItemPath(outer, out.size());
      Read(item, out.emplace_back());
    }
  }

  template <typename Value>
  void Read(const Json& value, std::optional<Value>& out) {
    Read(value, out.emplace());
  }

  template <typename Whole>
    requires std::is_same_v<Whole, int> || std::is_same_v<Whole, size_t>
  static void Read(const Json& value, Whole& out) {
    if (value.is_number_unsigned() && value.get<uint64_t>() <= INT_MAX) value.get_to(out);
  }

  static void Read(const Json& value, double& out) {
    if (value.is_number()) value.get_to(out);
  }

  static void Read(const Json& value, bool& out) {
    if (value.is_boolean()) value.get_to(out);
  }

  static void Read(const Json& value, std::string& out) {
    if (value.is_string()) value.get_to(out);
  }

  static void Read(const Json& object, Attributes& out) {
    if (!object.is_object()) return;
    for (const auto& attribute : object.items()) Read(attribute.value(), out[attribute.key()] = -1);
  }

  static void ReadPart(const Json& object, Part& out) {
    Read(MemberOf(object, "name"), out.name);
    if (const Json& found = MemberOf(object, "extensions"); found.is_object()) {
      out.extensions = found;
    }
    if (const Json& found = MemberOf(object, "extras"); found.is_object()) out.extras = found;
  }

  void Read(const Json& object, BufferView& out) {
    ReadPart(object, out);
    Required(object, "buffer", out.buffer);
    Required(object, "byteLength", out.byte_length);
    Optional(object, "byteOffset", out.byte_offset);
    Optional(object, "byteStride", out.byte_stride);
  }

  void Read(const Json& object, Storage& out) {
    Required(object, "bufferView", out.buffer_view);
    Optional(object, "byteOffset", out.byte_offset);
    Optional(object, "componentType", out.component_type);
  }

  void Read(const Json& object, Sparse& out) {
    Required(object, "count", out.count);
    Required(object, "indices", out.indices);
    Required(object, "values", out.values);
  }

  void Read(const Json& object, Accessor& out) {
    static const std::map<std::string, int> kWidths = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3},
                                                       {"VEC4", 4},   {"MAT2", 4}, {"MAT3", 9},
                                                       {"MAT4", 16}};
    ReadPart(object, out);
    Required(object, "componentType", out.component_type);
    Required(object, "count", out.count);
    Required(object, "type", out.type);
    Optional(object, "bufferView", out.buffer_view);
    Optional(object, "byteOffset", out.byte_offset);
    Optional(object, "normalized", out.normalized);
    Optional(object, "sparse", out.sparse);
    if (kWidths.contains(out.type)) {
      out.width = kWidths.at(out.type);
    } else {
      Refuse("type", "is " + Quoted(out.type) + ", which is no type of accessor");
    }
  }

  void Read(const Json& object, Primitive& out) {
    ReadPart(object, out);
    Optional(object, "attributes", out.attributes);
    Optional(object, "targets", out.targets);
    Optional(object, "material", out.material);
    Optional(object, "mode", out.mode);
  }

  void Read(const Json& object, Mesh& out) {
    ReadPart(object, out);
    Optional(object, "primitives", out.primitives);
    Optional(object, "weights", out.weights);
  }

  void Read(const Json& object, Node& out) {
    ReadPart(object, out);
    Optional(object, "children", out.children);
    Optional(object, "mesh", out.mesh);
    Optional(object, "skin", out.skin);
    Optional(object, "matrix", out.matrix);
    Optional(object, "translation", out.translation);
    Optional(object, "rotation", out.rotation);
    Optional(object, "scale", out.scale);
    Optional(object, "weights", out.weights);
  }

  void Read(const Json& object, Skin& out) {
    ReadPart(object, out);
    Optional(object, "joints", out.joints);
    Optional(object, "inverseBindMatrices", out.inverse_bind_matrices);
  }

  void Read(const Json& object, AnimationChannel& out) {
    Required(object, "sampler", out.sampler);
    Optional(MemberOf(object, "target"), "node", out.target_node);
    Optional(MemberOf(object, "target"), "path", out.target_path);
  }

  void Read(const Json& object, AnimationSampler& out) {
    Required(object, "input", out.input);
    Required(object, "output", out.output);
    Optional(object, "interpolation", out.interpolation);
  }

  void Read(const Json& object, Animation& out) {
    ReadPart(object, out);
    Optional(object, "channels", out.channels);
    Optional(object, "samplers", out.samplers);
  }

  // The path of the value that is being read, and the first fault.
  std::string where_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<Model> ReadModel(const Json& root) { return ModelReader().ReadRoot(root); }

const Json& MemberOf(const Json& object, std::string_view key) {
  static const Json kNull;
  const auto member = object.find(key);
  return member == object.end() ? kNull : *member;
}

}  // namespace posewire::gltf
