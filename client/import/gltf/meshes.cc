#include <cstdint>
#include <numeric>
#include <span>

#include "absl/strings/str_cat.h"
#include "client/import/common/skinning.h"
#include "client/import/gltf/draco.h"
#include "client/import/gltf/parts.h"
#include "client/import/gltf/surface.h"
#include "core/base/status.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

// The components in each element of an attribute that shapes the mesh, and 0 for any other.
int WidthOfAttribute(const std::string& name) {
  if (name == kIndicesAttribute) return 1;
  if (name == "POSITION") return 3;
  return name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") ? 4 : 0;
}

absl::StatusOr<MeshAttributes> ReadAttributes(GltfData& data, const gltf::Primitive& primitive) {
  MeshAttributes attributes;
  const auto draco = primitive.extensions.find("KHR_draco_mesh_compression");
  if (draco != primitive.extensions.end() && draco->contains("bufferView")) {
    const int view = WholeMember(*draco, "bufferView", -1);
    POSEWIRE_RETURN_IF_ERROR(
        CheckIndex(view, data.model().buffer_views.size(), "buffer view", "it"));
    POSEWIRE_ASSIGN_OR_RETURN(const std::string_view bytes, data.View(view));
    POSEWIRE_ASSIGN_OR_RETURN(attributes, DecodeDraco(*draco, bytes));
  }
  for (const auto& [name, accessor] : primitive.attributes) {
    if (WidthOfAttribute(name) == 0 || attributes.contains(name)) continue;
    POSEWIRE_ASSIGN_OR_RETURN(attributes[name], data.Read(accessor, WidthOfAttribute(name)));
  }
  return attributes;
}

absl::StatusOr<std::vector<Mesh::Joint>> ReadJoints(GltfData& data, int skin_index) {
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(skin_index, data.model().skins.size(), "skin", "its node"));
  const gltf::Skin& skin = data.model().skins[skin_index];
  std::vector<double> matrices;
  if (skin.inverse_bind_matrices >= 0) {
    POSEWIRE_ASSIGN_OR_RETURN(matrices, data.Read(skin.inverse_bind_matrices, 16));
    if (matrices.size() < skin.joints.size() * 16) return BadAsset("its skin lacks bind matrices");
  }
  std::vector<Mesh::Joint> joints(skin.joints.size());
  for (size_t i = 0; i < joints.size(); ++i) {
    joints[i].bone = skin.joints[i];
    if (!matrices.empty()) joints[i].to_bone = FromColumns(std::span(matrices).subspan(i * 16));
  }
  return joints;
}

absl::Status AddInfluences(MeshAttributes& attributes, Mesh& mesh) {
  for (int set = 0; attributes.contains(absl::StrCat("JOINTS_", set)); ++set) {
    const std::vector<double>& joints = attributes[absl::StrCat("JOINTS_", set)];
    const std::vector<double>& weights = attributes[absl::StrCat("WEIGHTS_", set)];
    if (joints.size() != mesh.vertices.size() * 4 || weights.size() != joints.size()) {
      return BadAsset("its attributes differ in length");
    }
    for (size_t i = 0; i < joints.size(); ++i) {
      AddInfluence({AsIndex(joints[i]), static_cast<float>(weights[i])}, mesh.vertices[i / 4]);
    }
  }
  return absl::OkStatus();
}

void AddTriangles(const std::vector<double>& indices, int mode, Mesh& mesh) {
  for (size_t i = 0; i + 2 < indices.size(); i += mode == gltf::kTriangles ? 3 : 1) {
    auto& triangle = mesh.triangles.emplace_back();
    triangle = {AsIndex(indices[mode == gltf::kTriangleFan ? 0 : i]), AsIndex(indices[i + 1]),
                AsIndex(indices[i + 2])};
    if (mode == gltf::kTriangleStrip && i % 2 == 1) std::swap(triangle[1], triangle[2]);
  }
}

absl::StatusOr<Mesh> ReadPrimitive(GltfData& data, int node, const gltf::Primitive& primitive) {
  POSEWIRE_ASSIGN_OR_RETURN(MeshAttributes attributes, ReadAttributes(data, primitive));
  Mesh mesh;
  const std::vector<double>& positions = attributes["POSITION"];
  for (size_t i = 0; i + 2 < positions.size(); i += 3) {
    mesh.vertices.push_back({.position = {positions[i], positions[i + 1], positions[i + 2]}});
  }
  const int skin = data.model().nodes[node].skin;
  mesh.rigid = skin < 0 || !attributes.contains("JOINTS_0");
  if (mesh.rigid) {
    mesh.joints = {{.bone = node}};
  } else {
    POSEWIRE_ASSIGN_OR_RETURN(mesh.joints, ReadJoints(data, skin));
    POSEWIRE_RETURN_IF_ERROR(AddInfluences(attributes, mesh));
  }
  const auto [indices, unindexed] = attributes.try_emplace(kIndicesAttribute, mesh.vertices.size());
  if (unindexed) std::iota(indices->second.begin(), indices->second.end(), 0);
  AddTriangles(indices->second, primitive.mode, mesh);
  POSEWIRE_RETURN_IF_ERROR(FinishMesh(mesh));
  ReadGltfSurface(data, primitive, attributes, mesh);
  return mesh;
}

// Where one of the scene's meshes came from.
struct MeshOrigin {
  int node = 0;
  const gltf::Primitive* primitive = nullptr;
};

absl::Status ReadMorphTargets(GltfData& data, const MeshOrigin& origin,
                              const GltfCurveNames& curves, const Scene& scene, Mesh& mesh) {
  for (size_t index = 0; index < origin.primitive->targets.size(); ++index) {
    const gltf::Attributes& attributes = origin.primitive->targets[index];
    const auto curve = curves.find({origin.node, index});
    if (curve == curves.end() || !attributes.contains("POSITION")) continue;
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<double> by,
                              data.Read(attributes.at("POSITION"), 3));
    if (by.size() != mesh.vertices.size() * 3) return BadAsset("its attributes differ in length");
    Mesh::MorphTarget target{
        .drivers = {{curve->second}}, .node = origin.node, .index = static_cast<int>(index)};
    if (const auto rest = scene.default_weights.find(curve->second);
        rest != scene.default_weights.end()) {
      target.rest_weight = static_cast<float>(rest->second);
    }
    for (size_t i = 0; i < by.size(); i += 3)
      AddMorphOffset(i / 3, {by[i], by[i + 1], by[i + 2]}, target);
    if (!target.offsets.empty()) mesh.morph_targets.push_back(std::move(target));
  }
  return absl::OkStatus();
}

absl::Status ReadNodeMeshes(GltfData& data, int node, Scene& scene,
                            std::vector<MeshOrigin>& origins) {
  const int index = data.model().nodes[node].mesh;
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(index, data.model().meshes.size(), "mesh", "its node"));
  for (const gltf::Primitive& primitive : data.model().meshes[index].primitives) {
    const bool triangles =
        primitive.mode >= gltf::kTriangles && primitive.mode <= gltf::kTriangleFan;
    if (!triangles || !primitive.attributes.contains("POSITION")) continue;
    POSEWIRE_ASSIGN_OR_RETURN(Mesh mesh, ReadPrimitive(data, node, primitive));
    mesh.name = scene.nodes[node].name;
    scene.meshes.push_back(std::move(mesh));
    origins.push_back({node, &primitive});
  }
  return absl::OkStatus();
}

}  // namespace

void ReadGltfMeshes(GltfData& data, const GltfCurveNames& curves, Scene& scene) {
  std::vector<MeshOrigin> origins;
  MeshFaults faults;
  for (int node = 0; node < std::ssize(data.model().nodes); ++node) {
    if (data.model().nodes[node].mesh < 0 || scene.nodes[node].excluded) continue;
    faults.Add(node, ReadNodeMeshes(data, node, scene, origins));
  }
  faults.Warn(scene);
  // Last, so that they cannot use up the numbers that the file is allowed before a mesh is read.
  std::vector<std::string> unmorphed;
  for (size_t i = 0; i < origins.size(); ++i) {
    Mesh& mesh = scene.meshes[i];
    if (!ReadMorphTargets(data, origins[i], curves, scene, mesh).ok())
      unmorphed.push_back(mesh.name);
  }
  if (unmorphed.empty()) return;
  scene.warnings.push_back("left out morph targets of " + SomeNames(unmorphed) +
                           " that cannot be read");
}

}  // namespace posewire
