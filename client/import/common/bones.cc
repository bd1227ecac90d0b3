#include "client/import/common/bones.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>
#include <span>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "client/import/common/skinning.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/compiler/rig/rig.h"
#include "core/runtime/math/time.h"

namespace posewire {
namespace {

absl::Status CheckValue(double value, const std::string& where) {
  if (std::abs(value) <= kLargestCoordinate) return absl::OkStatus();
  return BadAsset(absl::StrCat(where, " holds ", NumberText(value),
                               std::isfinite(value) ? ", which is beyond 1e9" : ""));
}

absl::Status CheckRest(const SceneNode& bone) {
  const auto& [p, q, s] = bone.rest;
  const std::string where = "the rest transform of bone " + Quoted(bone.name);
  for (const double value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z}) {
    POSEWIRE_RETURN_IF_ERROR(CheckValue(value, where));
  }
  if (Dot(q, q) < 1e-12) return BadAsset(where + " has a rotation of no length");
  return absl::OkStatus();
}

std::vector<bool> JointsAndAnimated(const Scene& scene) {
  std::vector<bool> kept(scene.nodes.size());
  for (int i = 0; i < std::ssize(scene.nodes); ++i) {
    if (!scene.nodes[i].joint && !scene.nodes[i].animated) continue;
    for (int node = i; node != kNoNode && !kept[node]; node = scene.nodes[node].parent) {
      kept[node] = true;
    }
  }
  return kept;
}

// The kept nodes, depth first, with siblings in the file's order.
std::vector<int> ParentsFirst(const Scene& scene, const std::vector<bool>& kept) {
  std::vector<std::vector<int>> children(scene.nodes.size());
  std::vector<int> pending;
  for (int node = static_cast<int>(kept.size()) - 1; node >= 0; --node) {
    if (!kept[node]) continue;
    const int parent = scene.nodes[node].parent;
    (parent == kNoNode ? pending : children[parent]).push_back(node);
  }
  std::vector<int> order;
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), children[order.back()].begin(), children[order.back()].end());
  }
  return order;
}

// Empties and props that hang on a joint or an animated node, parents first. `all` is in that
// order.
std::vector<int> Attachments(const Scene& scene, const std::vector<int>& all,
                             const std::vector<bool>& is_bone) {
  std::vector<bool> carried(scene.nodes.size());
  std::vector<int> attachments;
  for (const int index : all) {
    const SceneNode& node = scene.nodes[index];
    const bool hangs = node.parent != kNoNode && carried[node.parent];
    // A damaged prop is no reason to refuse its character.
    const bool usable = is_bone[index] || (!node.skinned && CheckRest(node).ok());
    carried[index] = node.joint || node.animated || (hangs && usable);
    if (carried[index] && !is_bone[index]) attachments.push_back(index);
  }
  return attachments;
}

// Parents first.
std::vector<int> ChooseBones(Scene& scene) {
  std::vector<bool> included;
  included.reserve(scene.nodes.size());
  for (const SceneNode& node : scene.nodes) included.push_back(!node.excluded);
  std::vector<int> all = ParentsFirst(scene, included);
  const std::vector<bool> needed = JointsAndAnimated(scene);
  std::vector<int> bones = ParentsFirst(scene, needed);
  if (!scene.keep_every_node && std::ranges::any_of(scene.nodes, &SceneNode::joint)) {
    const std::vector<int> attachments = Attachments(scene, all, needed);
    all = bones;
    all.insert(all.end(), attachments.begin(), attachments.end());
  }
  if (all.size() <= Rig::kMaxBones || bones.empty()) return all;
  scene.warnings.push_back(absl::StrCat(
      all.size(), " nodes are too many for a rig, so those that never move are left out"));
  return bones;
}

// Sorts bones that are parents first by their claim to a shared name. Joints come before other
// nodes. Then one skeleton comes wholly before another, so that it keeps all of its names, and one
// that moves before one that does not.
void SortByClaim(const Scene& scene, std::vector<int>& bones) {
  std::vector<int> tree(scene.nodes.size());
  const auto skeleton_of = [&](int node) {
    const int stated = scene.nodes[node].skeleton;
    return std::pair(stated < 0, stated < 0 ? tree[node] : stated);
  };
  std::set<std::pair<bool, int>> moving;
  std::vector<int> place(scene.nodes.size());
  for (int next = 0; const int node : bones) {
    place[node] = next++;
    const int parent = scene.nodes[node].parent;
    tree[node] = parent == kNoNode ? node : tree[parent];
    if (scene.nodes[node].animated) moving.insert(skeleton_of(node));
  }
  std::ranges::sort(bones, {}, [&](int index) {
    const SceneNode& node = scene.nodes[index];
    return std::tuple(!node.joint, !moving.contains(skeleton_of(index)), skeleton_of(index),
                      !node.joint && !node.animated, place[index]);
  });
}

void MakeNamesDistinct(Scene& scene, std::vector<int> bones) {
  SortByClaim(scene, bones);
  std::unordered_set<std::string> taken;
  std::erase_if(bones, [&](int node) {
    return !scene.nodes[node].name.empty() && taken.insert(scene.nodes[node].name).second;
  });
  std::vector<std::string> renamed;
  for (const int node : bones) {
    std::string& name = scene.nodes[node].name;
    const bool shared = !name.empty();
    name = TakeName(shared ? name : absl::StrCat("node_", node), taken);
    if (shared) renamed.push_back(name);
  }
  if (!renamed.empty()) {
    scene.notes.push_back("numbered the bones whose names were taken: " + SomeNames(renamed));
  }
}

// Moves each joint to the nearest bone at or above its node. Fails if there is none.
bool RebindMesh(const Scene& scene, std::span<const int> bone_of, Mesh& mesh) {
  for (Mesh::Joint& joint : mesh.joints) {
    int node = joint.bone;
    for (; node != kNoNode && bone_of[node] == kNoNode; node = scene.nodes[node].parent) {
      joint.to_bone = ToAffine(scene.nodes[node].rest) * joint.to_bone;
    }
    if (node == kNoNode) return false;
    joint.bone = bone_of[node];
  }
  return true;
}

absl::Status CheckKeys(const v1::Keys& keys, const std::string& where) {
  for (const float time : keys.times()) {
    if (!(std::abs(time) <= kLongestSeconds)) {
      return BadAsset(absl::StrCat(where, " has a key at ", NumberText(time),
                                   " s; a clip may last up to 3600 s"));
    }
  }
  const auto late = std::ranges::is_sorted_until(keys.times());
  if (late != keys.times().end()) {
    return BadAsset(absl::StrCat(where, " has a key at ", NumberText(*late), " s after one at ",
                                 NumberText(*(late - 1)), " s"));
  }
  for (const float value : keys.values()) POSEWIRE_RETURN_IF_ERROR(CheckValue(value, where));
  return absl::OkStatus();
}

absl::Status CheckRotationKeys(const v1::Keys& keys, const std::string& where) {
  const bool cubic = keys.interpolation() == v1::INTERPOLATION_CUBIC;
  for (int key = 0; key < keys.times_size(); ++key) {
    const auto first = keys.values().begin() + (cubic ? 12 * key + 4 : 4 * key);
    if (std::inner_product(first, first + 4, first, 0.0) < 1e-12) {
      return BadAsset(absl::StrCat(where, " has no length at ", NumberText(keys.times(key)), " s"));
    }
  }
  return absl::OkStatus();
}

const char* PropertyNoun(v1::Property property) {
  if (property == v1::PROPERTY_POSITION) return "position";
  return property == v1::PROPERTY_ROTATION ? "rotation" : "scale";
}

absl::Status CheckClip(const Scene& scene, const v1::Clip& clip) {
  const std::string prefix = "clip " + Quoted(clip.name()) + ": ";
  for (const v1::Track& track : clip.tracks()) {
    const std::string where = absl::StrCat(prefix, "the ", PropertyNoun(track.property()),
                                           " of bone ", Quoted(scene.nodes[track.bone()].name));
    POSEWIRE_RETURN_IF_ERROR(CheckKeys(track.keys(), where));
    if (track.property() == v1::PROPERTY_ROTATION) {
      POSEWIRE_RETURN_IF_ERROR(CheckRotationKeys(track.keys(), where));
    }
  }
  for (const v1::CurveTrack& curve : clip.curves()) {
    POSEWIRE_RETURN_IF_ERROR(CheckKeys(curve.keys(), prefix + "curve " + Quoted(curve.name())));
  }
  if (!(clip.duration() <= kLongestSeconds)) {
    return BadAsset(absl::StrCat(prefix, "it lasts ", NumberText(clip.duration()),
                                 " s; a clip may last up to 3600 s"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status KeepBones(Scene& scene) {
  const std::vector<int> order = ChooseBones(scene);
  if (order.empty()) return BadAsset("it has no skeleton, nor any node that could be a bone");
  if (order.size() > Rig::kMaxBones) {
    return BadAsset(
        absl::StrCat("it has ", order.size(), " bones; a rig may have ", Rig::kMaxBones));
  }
  MakeNamesDistinct(scene, order);

  std::vector<int> bone_of(scene.nodes.size(), kNoNode);
  std::vector<SceneNode> bones;
  for (const int node : order) {
    bone_of[node] = static_cast<int>(bones.size());
    SceneNode& bone = bones.emplace_back(scene.nodes[node]);
    if (bone.parent != kNoNode) bone.parent = bone_of[bone.parent];
  }
  for (v1::Clip& clip : scene.clips) {
    for (v1::Track& track : *clip.mutable_tracks()) track.set_bone(bone_of[track.bone()]);
  }
  std::vector<Mesh> meshes;
  for (Mesh& mesh : scene.meshes) {
    if (!RebindMesh(scene, bone_of, mesh)) continue;
    // Its matrices now hold those of nodes that are not bones, which nothing else checks.
    if (const absl::Status status = CheckBindMatrices(mesh); !status.ok()) {
      scene.warnings.push_back(
          absl::StrCat("left out the mesh of ", Quoted(mesh.name), ": ", status.message()));
    } else {
      meshes.push_back(std::move(mesh));
    }
  }
  scene.nodes = std::move(bones);
  scene.meshes = std::move(meshes);
  return absl::OkStatus();
}

absl::Status CheckNumbers(const Scene& scene) {
  for (const SceneNode& bone : scene.nodes) POSEWIRE_RETURN_IF_ERROR(CheckRest(bone));
  for (const v1::Clip& clip : scene.clips) POSEWIRE_RETURN_IF_ERROR(CheckClip(scene, clip));
  return absl::OkStatus();
}

std::string TakeName(const std::string& name, std::unordered_set<std::string>& taken) {
  std::string candidate = name;
  for (int number = 2; !taken.insert(candidate).second; ++number) {
    candidate = absl::StrCat(name, "_", number);
  }
  return candidate;
}

}  // namespace posewire
