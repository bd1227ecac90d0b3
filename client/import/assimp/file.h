// What the formats that assimp reads have in common.
#pragma once

#include <assimp/scene.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/scene.h"

namespace posewire {

// assimp spells an FBX node's transform as a chain of helper nodes, `<node><mark><part>`.
inline constexpr std::string_view kHelperMark = "_$AssimpFbx$_";

struct AssimpNode {
  const aiNode* source = nullptr;
  // The helpers folded into the node, by part, such as "PreRotation".
  std::map<std::string, Transform> helpers;
};

struct AssimpFile {
  // Owns what assimp read.
  std::shared_ptr<const aiScene> source;
  // Beside the scene's nodes, as far as the file has them.
  std::vector<AssimpNode> nodes;
  // The first node of each name, as assimp spells it.
  std::map<std::string, int> node_named;
  // The matrix of the root that assimp adds, which is not among the nodes.
  Affine root;
  Scene scene;
};

// Reads the nodes of a file in `format` ("fbx", "bvh" or "dae"), whose text is decoded already.
absl::StatusOr<AssimpFile> OpenWithAssimp(std::string_view bytes, const std::string& format);

// The local transform that an FBX node's parts make together.
Transform ComposeHelpers(const std::map<std::string, Transform>& parts);

// Adds one clip for each of assimp's animations, in seconds.
absl::Status ReadAssimpClips(AssimpFile& file);

// The bones that the clip changes between two keys more than `gap` seconds apart.
std::vector<std::string> SparselyKeyed(const AssimpFile& file, size_t clip, double gap);

// Marks the nodes that skins use as joints, and adds the meshes if they are wanted.
void ReadAssimpMeshes(bool wanted, AssimpFile& file);

}  // namespace posewire
