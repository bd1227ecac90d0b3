#include "client/demo/glb.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>

namespace posewire::demo {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are");

using Json = nlohmann::json;
using Floats = std::vector<float>;

// glTF's codes for component types and for what a buffer view is bound to.
constexpr int kUnsignedByte = 5121;
constexpr int kUnsignedShort = 5123;
constexpr int kFloat = 5126;
constexpr int kNoTarget = 0;
constexpr int kVertexTarget = 34962;
constexpr int kIndexTarget = 34963;

// Drops rounding noise, so that a number that should not change between frames does not.
float Tidy(double number) { return static_cast<float>(std::round(number * 1e7) / 1e7 + 0.0); }

Floats Numbers(const Vec3& v) { return {Tidy(v.x), Tidy(v.y), Tidy(v.z)}; }
Floats Numbers(const Quat& q) { return {Tidy(q.x), Tidy(q.y), Tidy(q.z), Tidy(q.w)}; }

void Append(const Floats& more, Floats& list) { list.insert(list.end(), more.begin(), more.end()); }

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  std::string bytes(values.size() * sizeof(T), '\0');
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

std::string Word(size_t value) { return BytesOf(std::vector{static_cast<uint32_t>(value)}); }

void PadToWord(char filler, std::string& bytes) {
  bytes.resize((bytes.size() + 3) / 4 * 4, filler);
}

Json Finish(const char* name, const Vec3& colour, double metallic, double roughness) {
  return {{"name", name},
          {"pbrMetallicRoughness",
           {{"baseColorFactor", {colour.x, colour.y, colour.z, 1}},
            {"metallicFactor", metallic},
            {"roughnessFactor", roughness}}}};
}

// In the order of Material. Metals are only partly so, to look well without an environment map.
Json Materials() {
  return {
      Finish("steel", {0.62, 0.66, 0.72}, 0.5, 0.35), Finish("gold", {0.85, 0.56, 0.13}, 0.5, 0.35),
      Finish("tunic", {0.03, 0.13, 0.45}, 0, 0.9),    Finish("mail", {0.08, 0.09, 0.11}, 0.3, 0.7),
      Finish("leather", {0.16, 0.07, 0.03}, 0, 0.7),  Finish("plume", {0.55, 0.03, 0.03}, 0, 0.9),
      Finish("shadow", {0.004, 0.004, 0.006}, 0, 1)};
}

class GlbWriter {
 public:
  // The bones are the first nodes, in their own order.
  void AddSkeleton() {
    Floats inverse_binds;
    for (size_t i = 0; i < kBoneCount; ++i) {
      const BoneInfo& bone = Bones()[i];
      root_["nodes"].push_back({{"name", bone.name},
                                {"translation", Numbers(bone.rest.position)},
                                {"rotation", Numbers(bone.rest.rotation)}});
      if (i != kRoot) root_["nodes"][size_t{bone.parent}]["children"].push_back(i);
      const Affine m = IntoBone(static_cast<Bone>(i));
      for (const Vec3& column : {m.x, m.y, m.z, m.position}) {
        Append(Numbers(column), inverse_binds);
        inverse_binds.push_back(0);
      }
      inverse_binds.back() = 1;
    }
    std::vector<int> joints(kBoneCount);
    std::iota(joints.begin(), joints.end(), 0);
    root_["skins"].push_back({{"name", "hero"},
                              {"joints", joints},
                              {"inverseBindMatrices", AddAccessor(inverse_binds, kFloat, 16)}});
    root_["scenes"][0]["nodes"].push_back(0);
  }

  void AddBody(const Surfaces& surfaces) {
    Json primitives;
    for (const auto& [material, surface] : surfaces) {
      Floats normals;
      std::vector<uint8_t> joints;
      Floats weights;
      for (const Vertex& vertex : surface.vertices) {
        Append(Numbers(vertex.normal), normals);
        // A joint without weight must be written as 0.
        joints.insert(joints.end(), {vertex.share < 1 ? vertex.bone : kRoot, vertex.other, 0, 0});
        Append({1 - Tidy(vertex.share), Tidy(vertex.share), 0, 0}, weights);
      }
      Json primitive = Primitive(material, surface, {});
      primitive["attributes"]["NORMAL"] = AddAccessor(normals, kFloat, 3, kVertexTarget);
      primitive["attributes"]["JOINTS_0"] = AddAccessor(joints, kUnsignedByte, 4, kVertexTarget);
      primitive["attributes"]["WEIGHTS_0"] = AddAccessor(weights, kFloat, 4, kVertexTarget);
      primitives.push_back(primitive);
    }
    root_["scenes"][0]["nodes"].push_back(root_["nodes"].size());
    root_["nodes"].push_back(
        {{"name", "body"}, {"mesh", AddMesh("body", primitives)}, {"skin", 0}});
  }

  // It has no normals, so that renderers shade its faces flat.
  void AddSword(const Surfaces& surfaces) {
    Json primitives;
    for (const auto& [material, surface] : surfaces) {
      primitives.push_back(Primitive(material, surface, IntoBone(kSword)));
    }
    root_["nodes"][size_t{kSword}]["mesh"] = AddMesh("sword", primitives);
  }

  void AddClip(const Clip& clip) {
    Floats times(clip.frames.size());
    for (size_t i = 0; i < times.size(); ++i) {
      times[i] = static_cast<float>(static_cast<double>(i) / kFramesPerSecond);
    }
    const size_t input = AddBounded(times, 1);
    Json animation = {{"name", clip.name}};
    for (size_t bone = 0; bone < kBoneCount; ++bone) {
      const Transform& rest = Bones()[bone].rest;
      Floats positions;
      Floats rotations;
      Quat rotation = rest.rotation;
      for (const LocalPose& frame : clip.frames) {
        rotation = AlignedWith(frame[bone].rotation, rotation);
        Append(Numbers(frame[bone].position), positions);
        Append(Numbers(rotation), rotations);
      }
      AddChannel(bone, "translation", input, positions, Numbers(rest.position), animation);
      AddChannel(bone, "rotation", input, rotations, Numbers(rest.rotation), animation);
    }
    root_["animations"].push_back(animation);
  }

  std::string Bytes() && {
    root_["asset"] = {{"version", "2.0"}, {"generator", "Posewire"}};
    root_["scene"] = 0;
    root_["materials"] = Materials();
    root_["buffers"][0]["byteLength"] = binary_.size();
    std::string json = root_.dump();
    PadToWord(' ', json);
    const std::string chunks =
        Word(json.size()) + "JSON" + json + Word(binary_.size()) + "BIN" + '\0' + binary_;
    return "glTF" + Word(2) + Word(12 + chunks.size()) + chunks;
  }

 private:
  static Affine IntoBone(Bone bone) {
    return Inverse(ToAffine(InModel(RestPose(), bone))).value_or(Affine{});
  }

  template <typename T>
  size_t AddAccessor(const std::vector<T>& values, int type, size_t width, int target = kNoTarget) {
    static const std::map<size_t, std::string> kShapes = {
        {1, "SCALAR"}, {3, "VEC3"}, {4, "VEC4"}, {16, "MAT4"}};
    Json view = {
        {"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", values.size() * sizeof(T)}};
    if (target != kNoTarget) view["target"] = target;
    binary_ += BytesOf(values);
    PadToWord('\0', binary_);
    const size_t index = root_["accessors"].size();
    root_["bufferViews"].push_back(view);
    root_["accessors"].push_back({{"bufferView", index},
                                  {"componentType", type},
                                  {"count", values.size() / width},
                                  {"type", kShapes.at(width)}});
    return index;
  }

  // Positions and times must state their bounds.
  size_t AddBounded(const Floats& values, size_t width, int target = kNoTarget) {
    Floats least(width, INFINITY);
    Floats most(width, -INFINITY);
    for (size_t i = 0; i < values.size(); ++i) {
      least[i % width] = std::min(least[i % width], values[i]);
      most[i % width] = std::max(most[i % width], values[i]);
    }
    const size_t index = AddAccessor(values, kFloat, width, target);
    root_["accessors"][index].update({{"min", least}, {"max", most}});
    return index;
  }

  Json Primitive(Material material, const Surface& surface, const Affine& into_mesh) {
    Floats positions;
    for (const Vertex& vertex : surface.vertices) {
      Append(Numbers(TransformPoint(into_mesh, vertex.position)), positions);
    }
    Json primitive = {{"material", static_cast<int>(material)}};
    primitive["indices"] = AddAccessor(surface.indices, kUnsignedShort, 1, kIndexTarget);
    primitive["attributes"]["POSITION"] = AddBounded(positions, 3, kVertexTarget);
    return primitive;
  }

  size_t AddMesh(const char* name, const Json& primitives) {
    root_["meshes"].push_back({{"name", name}, {"primitives", primitives}});
    return root_["meshes"].size() - 1;
  }

  // Adds nothing if every key is at rest.
  void AddChannel(size_t node, const char* path, size_t input, const Floats& values,
                  const Floats& rest, Json& animation) {
    bool moves = false;
    for (size_t i = 0; i < values.size(); ++i) moves |= values[i] != rest[i % rest.size()];
    if (!moves) return;
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back(
        {{"input", input}, {"output", AddAccessor(values, kFloat, rest.size())}});
  }

  Json root_ = Json::object();
  std::string binary_;
};

}  // namespace

std::string WriteGlb(const Surfaces& body, const Surfaces& sword, const std::vector<Clip>& clips) {
  GlbWriter writer;
  writer.AddSkeleton();
  writer.AddBody(body);
  writer.AddSword(sword);
  for (const Clip& clip : clips) writer.AddClip(clip);
  return std::move(writer).Bytes();
}

}  // namespace posewire::demo
