#include "client/import/gltf/skeletons.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Sets of numbers that can be joined. Each goes by its smallest member.
class DisjointSets {
 public:
  explicit DisjointSets(size_t size) : links_(size) { std::iota(links_.begin(), links_.end(), 0); }

  int Find(int member) {
    while (links_[member] != member) member = links_[member] = links_[links_[member]];
    return member;
  }

  void Join(int a, int b) {
    a = Find(a);
    b = Find(b);
    links_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<int> links_;
};

// Skins that share a joint are of one skeleton.
absl::Status MarkJoints(const gltf::Model& model, Scene& scene) {
  DisjointSets skeletons(model.skins.size());
  for (int skin = 0; skin < std::ssize(model.skins); ++skin) {
    for (const int joint : model.skins[skin].joints) {
      POSEWIRE_RETURN_IF_ERROR(
          CheckIndex(joint, model.nodes.size(), "node", ItemPath("skins", skin) + ".joints"));
      SceneNode& node = scene.nodes[joint];
      if (node.joint) skeletons.Join(node.skeleton, skin);
      node.joint = true;
      node.skeleton = skin;
    }
  }
  for (SceneNode& node : scene.nodes) {
    if (node.joint) node.skeleton = skeletons.Find(node.skeleton);
  }
  return absl::OkStatus();
}

// By their representatives, the trees of the default scene. A skin there brings its joints' trees
// along, and a tree that is in no scene at all counts if a clip moves it.
absl::StatusOr<std::vector<bool>> ShownTrees(const GltfDocument& document, DisjointSets& trees) {
  const gltf::Model& model = document.model;
  std::vector<bool> shown(model.nodes.size());
  for (const gltf::Animation& animation : model.animations) {
    for (const gltf::AnimationChannel& channel : animation.channels) {
      if (static_cast<size_t>(channel.target_node) >= shown.size()) continue;
      shown[trees.Find(channel.target_node)] = true;
    }
  }
  for (size_t scene = document.scenes.size(); scene-- > 0;) {
    for (const int root : document.scenes[scene]) {
      POSEWIRE_RETURN_IF_ERROR(CheckIndex(root, model.nodes.size(), "node", "a scene"));
      shown[trees.Find(root)] = scene == 0;
    }
  }
  std::vector<bool> skin_shown(model.skins.size());
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    const auto skin = static_cast<size_t>(model.nodes[node].skin);
    if (skin < skin_shown.size() && shown[trees.Find(node)]) skin_shown[skin] = true;
  }
  for (size_t skin = 0; skin < skin_shown.size(); ++skin) {
    if (!skin_shown[skin]) continue;
    for (const int joint : model.skins[skin].joints) shown[trees.Find(joint)] = true;
  }
  return shown;
}

absl::Status ExcludeOtherScenes(const GltfDocument& document, Scene& scene) {
  const gltf::Model& model = document.model;
  if (document.scenes.empty() || document.scenes.front().empty()) return absl::OkStatus();
  DisjointSets trees(model.nodes.size());
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (scene.nodes[node].parent != kNoNode) trees.Join(node, scene.nodes[node].parent);
  }
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<bool> shown, ShownTrees(document, trees));
  std::vector<std::string> skipped;
  for (int index = 0; index < std::ssize(model.nodes); ++index) {
    SceneNode& node = scene.nodes[index];
    if (shown[trees.Find(index)]) continue;
    node.excluded = true;
    node.joint = false;
    if (node.parent != kNoNode) continue;
    skipped.push_back(node.name.empty() ? absl::StrCat("node_", index) : node.name);
  }
  if (!skipped.empty()) {
    scene.notes.push_back("skipped the nodes outside its default scene: " + SomeNames(skipped));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status MarkGltfSkeletons(const GltfDocument& document, Scene& scene) {
  for (size_t node = 0; node < scene.nodes.size(); ++node) {
    scene.nodes[node].skinned = document.model.nodes[node].skin >= 0;
  }
  POSEWIRE_RETURN_IF_ERROR(MarkJoints(document.model, scene));
  return ExcludeOtherScenes(document, scene);
}

}  // namespace posewire
