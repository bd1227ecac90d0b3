#include <span>

#include "client/import/assimp/file.h"
#include "client/import/assimp/types.h"
#include "client/import/common/skinning.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// What FBX applies to a node's mesh alone.
Affine GeometricTransform(const AssimpNode& node) {
  Affine whole;
  for (const char* name : {"GeometricTranslation", "GeometricRotation", "GeometricScaling"}) {
    if (node.helpers.contains(name)) whole = whole * ToAffine(node.helpers.at(name));
  }
  return whole;
}

absl::Status AddSkin(const AssimpFile& file, const aiMesh& source, Mesh& mesh) {
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    const auto node = file.node_named.find(bone->mName.C_Str());
    if (node == file.node_named.end()) return BadAsset("it is skinned to a bone that is missing");
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      if (weight.mVertexId >= mesh.vertices.size()) continue;
      AddInfluence({static_cast<uint32_t>(mesh.joints.size()), weight.mWeight},
                   mesh.vertices[weight.mVertexId]);
    }
    mesh.joints.push_back({node->second, FromAssimp(bone->mOffsetMatrix)});
  }
  return absl::OkStatus();
}

absl::Status AddMesh(int node, const aiMesh& source, AssimpFile& file) {
  Mesh mesh{.name = file.scene.nodes[node].name, .rigid = source.mNumBones == 0};
  const Affine geometric = GeometricTransform(file.nodes[node]);
  for (const aiVector3D& position : std::span(source.mVertices, source.mNumVertices)) {
    mesh.vertices.push_back({.position = TransformPoint(geometric, FromAssimp(position))});
  }
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    for (unsigned i = 2; i < face.mNumIndices; ++i) {
      mesh.triangles.push_back({face.mIndices[0], face.mIndices[i - 1], face.mIndices[i]});
    }
  }
  if (mesh.rigid) mesh.joints = {{.bone = node}};
  POSEWIRE_RETURN_IF_ERROR(AddSkin(file, source, mesh));
  POSEWIRE_RETURN_IF_ERROR(FinishMesh(mesh));
  file.scene.meshes.push_back(std::move(mesh));
  return absl::OkStatus();
}

}  // namespace

void ReadAssimpMeshes(bool wanted, AssimpFile& file) {
  MeshFaults faults;
  for (int node = 0; node < std::ssize(file.nodes); ++node) {
    const aiNode& source = *file.nodes[node].source;
    for (const unsigned index : std::span(source.mMeshes, source.mNumMeshes)) {
      const aiMesh& mesh = *file.source->mMeshes[index];
      for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const auto joint = file.node_named.find(bone->mName.C_Str());
        if (joint != file.node_named.end()) file.scene.nodes[joint->second].joint = true;
      }
      if (wanted) faults.Add(node, AddMesh(node, mesh, file));
    }
  }
  faults.Warn(file.scene);
}

}  // namespace posewire
