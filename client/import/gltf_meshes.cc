#include <cstdint>
#include <numeric>
#include <span>

#include "absl/strings/str_cat.h"
#include "client/import/decompose.h"
#include "client/import/gltf_parts.h"
#include "client/import/skinning.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// One that is no index becomes one that is out of range.
uint32_t AsIndex(double number) {
  return number >= 0 && number < UINT32_MAX ? static_cast<uint32_t>(number) : UINT32_MAX;
}

absl::StatusOr<std::vector<Mesh::Joint>> ReadJoints(GltfData& data, int skin_index) {
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(skin_index, data.model().skins.size(), "skin", "its node"));
  const tinygltf::Skin& skin = data.model().skins[skin_index];
  std::vector<double> matrices;
  if (skin.inverseBindMatrices >= 0) {
    POSEWIRE_ASSIGN_OR_RETURN(matrices, data.Read(skin.inverseBindMatrices, 16));
    if (matrices.size() < skin.joints.size() * 16) return BadAsset("its skin lacks bind matrices");
  }
  std::vector<Mesh::Joint> joints(skin.joints.size());
  for (size_t i = 0; i < joints.size(); ++i) {
    joints[i].bone = skin.joints[i];
    if (!matrices.empty()) joints[i].to_bone = FromColumns(std::span(matrices).subspan(i * 16));
  }
  return joints;
}

absl::Status ReadInfluences(GltfData& data, const tinygltf::Primitive& primitive, Mesh& mesh) {
  for (int set = 0;; ++set) {
    const auto joints_at = primitive.attributes.find(absl::StrCat("JOINTS_", set));
    const auto weights_at = primitive.attributes.find(absl::StrCat("WEIGHTS_", set));
    if (joints_at == primitive.attributes.end() || weights_at == primitive.attributes.end()) {
      return absl::OkStatus();
    }
    POSEWIRE_ASSIGN_OR_RETURN(const auto joints, data.Read(joints_at->second, 4));
    POSEWIRE_ASSIGN_OR_RETURN(const auto weights, data.Read(weights_at->second, 4, true));
    if (joints.size() != mesh.vertices.size() * 4 || weights.size() != joints.size()) {
      return BadAsset("its attributes differ in length");
    }
    for (size_t i = 0; i < joints.size(); ++i) {
      AddInfluence({AsIndex(joints[i]), static_cast<float>(weights[i])}, mesh.vertices[i / 4]);
    }
  }
}

absl::Status ReadTriangles(GltfData& data, const tinygltf::Primitive& primitive, Mesh& mesh) {
  std::vector<double> indices(mesh.vertices.size());
  std::iota(indices.begin(), indices.end(), 0);
  if (primitive.attributes.contains(kIndicesAttribute)) {
    POSEWIRE_ASSIGN_OR_RETURN(indices, data.Read(primitive.attributes.at(kIndicesAttribute), 1));
  }
  for (size_t i = 0; i + 2 < indices.size();
       i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    auto& triangle = mesh.triangles.emplace_back();
    triangle = {AsIndex(indices[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i]),
                AsIndex(indices[i + 1]), AsIndex(indices[i + 2])};
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) {
      std::swap(triangle[1], triangle[2]);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Mesh> ReadPrimitive(GltfData& data, int node, const tinygltf::Primitive& primitive) {
  POSEWIRE_ASSIGN_OR_RETURN(const auto positions,
                            data.Read(primitive.attributes.at("POSITION"), 3));
  if (primitive.extensions.contains("KHR_draco_mesh_compression") &&
      data.model().accessors[primitive.attributes.at("POSITION")].bufferView < 0) {
    return BadAsset("it is compressed with KHR_draco_mesh_compression");
  }
  Mesh mesh;
  for (size_t i = 0; i < positions.size(); i += 3) {
    mesh.vertices.push_back({.position = {positions[i], positions[i + 1], positions[i + 2]}});
  }
  const int skin = data.model().nodes[node].skin;
  mesh.rigid = skin < 0 || !primitive.attributes.contains("JOINTS_0");
  if (mesh.rigid) {
    mesh.joints = {{.bone = node}};
  } else {
    POSEWIRE_ASSIGN_OR_RETURN(mesh.joints, ReadJoints(data, skin));
    POSEWIRE_RETURN_IF_ERROR(ReadInfluences(data, primitive, mesh));
  }
  POSEWIRE_RETURN_IF_ERROR(ReadTriangles(data, primitive, mesh));
  POSEWIRE_RETURN_IF_ERROR(FinishMesh(mesh));
  return mesh;
}

absl::Status ReadNodeMeshes(GltfData& data, int node, Scene& scene) {
  const int index = data.model().nodes[node].mesh;
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(index, data.model().meshes.size(), "mesh", "its node"));
  for (const tinygltf::Primitive& primitive : data.model().meshes[index].primitives) {
    const bool points_or_lines = primitive.mode < TINYGLTF_MODE_TRIANGLES;
    if (points_or_lines || !primitive.attributes.contains("POSITION")) continue;
    POSEWIRE_ASSIGN_OR_RETURN(Mesh mesh, ReadPrimitive(data, node, primitive));
    mesh.name = scene.nodes[node].name;
    scene.meshes.push_back(std::move(mesh));
  }
  return absl::OkStatus();
}

}  // namespace

void ReadGltfMeshes(GltfData& data, Scene& scene) {
  for (int node = 0; node < std::ssize(data.model().nodes); ++node) {
    if (data.model().nodes[node].mesh < 0) continue;
    if (const absl::Status status = ReadNodeMeshes(data, node, scene); !status.ok()) {
      scene.warnings.push_back(absl::StrCat(
          "left out the mesh of node ", Quoted(scene.nodes[node].name), ": ", status.message()));
    }
  }
}

}  // namespace posewire
