// The parts of a glTF file that import reads, as plain data. An index of -1 stands for none.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire::gltf {

using Json = nlohmann::json;

// glTF's codes for an accessor's components, and for a primitive's mode.
enum ComponentCode : uint16_t {
  kByte = 5120,
  kUnsignedByte = 5121,
  kShort = 5122,
  kUnsignedShort = 5123,
  kUnsignedInt = 5125,
  kFloat = 5126
};
enum Mode : uint8_t { kTriangles = 4, kTriangleStrip, kTriangleFan };

// What glTF lets any part have. `extensions` and `extras` are objects, or null.
struct Part {
  std::string name;
  Json extensions;
  Json extras;
};

struct BufferView : Part {
  int buffer = -1;
  size_t byte_offset = 0;
  size_t byte_length = 0;
  size_t byte_stride = 0;
};

// Where numbers lie.
struct Storage {
  int buffer_view = -1;
  size_t byte_offset = 0;
  int component_type = 0;
};

struct Sparse {
  size_t count = 0;
  Storage indices;
  // Their component type is the accessor's.
  Storage values;
};

struct Accessor : Part, Storage {
  // Such as VEC3, and the numbers in each element.
  std::string type;
  int width = 0;
  size_t count = 0;
  bool normalized = false;
  std::optional<Sparse> sparse;
};

// Accessors by the name of their attribute.
using Attributes = std::map<std::string, int>;

struct Primitive : Part {
  Attributes attributes;
  std::vector<Attributes> targets;
  int material = -1;
  int mode = kTriangles;
};

struct Mesh : Part {
  std::vector<Primitive> primitives;
  // Of its morph targets, by default.
  std::vector<double> weights;
};

struct Node : Part {
  std::vector<int> children;
  int mesh = -1;
  int skin = -1;
  // Each is empty unless the file has it.
  std::vector<double> matrix;
  std::vector<double> translation;
  std::vector<double> rotation;
  std::vector<double> scale;
  std::vector<double> weights;
};

struct Skin : Part {
  std::vector<int> joints;
  int inverse_bind_matrices = -1;
};

struct AnimationChannel {
  int sampler = -1;
  int target_node = -1;
  std::string target_path;
};

struct AnimationSampler {
  int input = -1;
  int output = -1;
  std::string interpolation = "LINEAR";
};

struct Animation : Part {
  std::vector<AnimationChannel> channels;
  std::vector<AnimationSampler> samplers;
};

struct Model {
  std::vector<Accessor> accessors;
  std::vector<Animation> animations;
  std::vector<BufferView> buffer_views;
  std::vector<Mesh> meshes;
  std::vector<Node> nodes;
  std::vector<Skin> skins;
  std::vector<std::string> extensions_required;
};

// Fails if a member that glTF requires is missing. An optional one of the wrong type counts as
// absent, and indices are not checked.
absl::StatusOr<Model> ReadModel(const Json& root);

// Null unless `object` is an object that has it.
const Json& MemberOf(const Json& object, std::string_view key);

}  // namespace posewire::gltf
