#include "client/import/gltf/reader.h"

#include "absl/strings/str_cat.h"
#include "client/import/gltf/parts.h"
#include "client/import/gltf/skeletons.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

Transform RestOf(const gltf::Node& node) {
  if (!node.matrix.empty()) return Decompose(FromColumns(node.matrix));
  Transform rest;
  if (const auto& p = node.translation; !p.empty()) rest.position = {p[0], p[1], p[2]};
  if (const auto& q = node.rotation; !q.empty()) rest.rotation = {q[0], q[1], q[2], q[3]};
  if (const auto& s = node.scale; !s.empty()) rest.scale = {s[0], s[1], s[2]};
  return rest;
}

absl::Status LinkParents(const gltf::Model& model, Scene& scene) {
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    for (const int child : model.nodes[node].children) {
      POSEWIRE_RETURN_IF_ERROR(
          CheckIndex(child, model.nodes.size(), "node", ItemPath("nodes", node) + ".children"));
      int& parent = scene.nodes[child].parent;
      if (parent != kNoNode && parent != node) {
        return BadAsset(absl::StrCat("node ", child, " has two parents, ", parent, " and ", node,
                                     ", so the nodes form a cycle or are not a tree"));
      }
      parent = node;
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNoCycle(const Scene& scene) {
  std::vector<int> first_reached_from(scene.nodes.size(), kNoNode);
  for (int start = 0; start < std::ssize(scene.nodes); ++start) {
    int node = start;
    for (; node != kNoNode && first_reached_from[node] == kNoNode;
         node = scene.nodes[node].parent) {
      first_reached_from[node] = start;
    }
    if (node != kNoNode && first_reached_from[node] == start) {
      return BadAsset(absl::StrCat("the nodes form a cycle: node ", node, " ",
                                   Quoted(scene.nodes[node].name), " is its own ancestor"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Scene> ReadGltf(const AssetFile& file) {
  POSEWIRE_ASSIGN_OR_RETURN(const GltfDocument document, ParseGltf(file.bytes));
  const gltf::Model& model = document.model;
  Scene scene;
  for (const gltf::Node& node : model.nodes) {
    scene.nodes.push_back({.name = node.name, .rest = RestOf(node)});
  }
  POSEWIRE_RETURN_IF_ERROR(LinkParents(model, scene));
  POSEWIRE_RETURN_IF_ERROR(CheckNoCycle(scene));
  POSEWIRE_RETURN_IF_ERROR(MarkGltfSkeletons(document, scene));

  GltfData data(document, file);
  POSEWIRE_ASSIGN_OR_RETURN(const GltfCurveNames curves,
                            ReadGltfClips(data, file.want_meshes, scene));
  std::map<int, Affine> matrices;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (!model.nodes[node].matrix.empty()) matrices[node] = FromColumns(model.nodes[node].matrix);
  }
  POSEWIRE_RETURN_IF_ERROR(SplitShear(matrices, scene));
  if (file.want_meshes) ReadGltfMeshes(data, curves, scene);
  return scene;
}

}  // namespace posewire
