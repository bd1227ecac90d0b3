// What every format's reader gives: one file's contents, before bones are chosen and named.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "client/import/common/mesh.h"
#include "core/runtime/math/transform.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

inline constexpr int kNoNode = -1;

struct SceneNode {
  // May be empty, or shared with others.
  std::string name;
  int parent = kNoNode;
  Transform rest;
  // Part of a skeleton, rather than a group, mesh or camera.
  bool joint = false;
  // A clip moves it or its morph targets.
  bool animated = false;
  // Joints with the same number here are one skeleton. Without one, so is each tree of nodes.
  int skeleton = -1;
  // It shows a skinned mesh, which does not go where the node goes.
  bool skinned = false;
  // It is never a bone, and nor are its ancestors and descendants. No clip moves it.
  bool excluded = false;
  // As `Bone.role`. A reader sets it only where the file states it.
  std::string role;
};

struct Scene {
  // In any order, without cycles.
  std::vector<SceneNode> nodes;
  // Their tracks' bones, like the meshes' joints', are indices into `nodes`.
  std::vector<v1::Clip> clips;
  std::vector<Mesh> meshes;
  // By curve name, the weights of the morph targets that do not rest at 0.
  std::map<std::string, double> default_weights;
  // Makes every node a bone even though some are joints.
  bool keep_every_node = false;

  // Nothing if the format has no unit.
  std::optional<double> metres_per_unit = 1;
  // Turns the file's axes to Y up: a rotation, perhaps with a mirror.
  Affine to_y_up;

  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// INVALID_ARGUMENT for the reason INVALID_ASSET. The message may quote any bytes of a file.
absl::Status BadAsset(std::string_view message);

// `"a", "b", "c" and 4 more`.
std::string SomeNames(const std::vector<std::string>& names);

// The node's rest transform in the scene's space; the identity for kNoNode.
Affine RestInScene(const Scene& scene, int node);

// Whether two of its axes are further from square than a clip may be from its source.
bool HasVisibleShear(const Affine& matrix);

// No one bone can hold shear, but two can: a node whose rest matrix has any gets a new parent that
// takes the scale. Fails if a clip moves such a node.
absl::Status SplitShear(const std::map<int, Affine>& rest_matrices, Scene& scene);

// Gives each clip a constant curve for each of these weights that it has no keys for.
absl::Status HoldDefaultWeights(const std::map<std::string, double>& weights,
                                std::vector<v1::Clip>& clips);

// Values in one key of the property, tangents aside.
int WidthOf(v1::Property property);

// Changes a track's keys to what they are once `frame` is folded into its bone. The frame's scale
// must be the same on every axis.
void FoldInto(const Transform& frame, v1::Track& track);

// Multiplies a track's keys by `factor`.
void ScaleKeys(double factor, v1::Track& track);

}  // namespace posewire
