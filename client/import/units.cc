#include "client/import/units.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

void ScaleLengths(double factor, Scene& scene) {
  for (SceneNode& node : scene.nodes) node.rest.position = node.rest.position * factor;
  for (v1::Clip& clip : scene.clips) {
    for (v1::Track& track : *clip.mutable_tracks()) {
      if (track.property() == v1::PROPERTY_POSITION) ScaleKeys(factor, track);
    }
  }
  for (Mesh& mesh : scene.meshes) {
    for (Mesh::Joint& joint : mesh.joints) joint.to_bone.position = joint.to_bone.position * factor;
    for (Mesh::Vertex& vertex : mesh.vertices) vertex.position = vertex.position * factor;
  }
}

void TurnRoots(const Affine& turn, Scene& scene) {
  // A mirror is a rotation times -1, and that factor commutes with the roots' own transforms.
  const double sign = Determinant(turn) < 0 ? -1 : 1;
  const Transform frame{
      .rotation = Decompose({turn.x * sign, turn.y * sign, turn.z * sign, {}}).rotation,
      .scale = kUnitScale * sign};
  for (SceneNode& node : scene.nodes) {
    if (node.parent != kNoNode) continue;
    node.rest = {TransformPoint(turn, node.rest.position), frame.rotation * node.rest.rotation,
                 node.rest.scale * sign};
  }
  for (v1::Clip& clip : scene.clips) {
    for (v1::Track& track : *clip.mutable_tracks()) {
      if (scene.nodes[track.bone()].parent == kNoNode) FoldInto(frame, track);
    }
  }
}

// The longest side of the bones' bounds at rest.
double Span(const Scene& scene) {
  Vec3 least = RestInScene(scene, 0).position;
  Vec3 most = least;
  for (int node = 0; node < std::ssize(scene.nodes); ++node) {
    const Vec3 position = RestInScene(scene, node).position;
    least = Min(least, position);
    most = Max(most, position);
  }
  return LargestMagnitude(most - least);
}

std::string DescribeTurn(const Affine& turn) {
  const Vec3 up{turn.x.y, turn.y.y, turn.z.y};
  const char* across = std::abs(up.x) > 0.5 ? "X" : "Z";
  const bool upright = std::abs(up.y) > 0.5;
  if (upright && up.y > 0) return "turned the file's axes to face +Z";
  return absl::StrCat("converted from ", up.x + up.y + up.z < 0 ? "-" : "", upright ? "Y" : across,
                      " up to Y up");
}

}  // namespace

Affine TurnToYUp(UpAxis axis) {
  if (axis == UpAxis::kX) return {.x = {0, 1, 0}, .y = {-1, 0, 0}};
  if (axis == UpAxis::kZ) return {.y = {0, 0, -1}, .z = {0, 1, 0}};
  return {};
}

void ConvertUnits(const ImportOptions& options, Scene& scene) {
  if (!options.metres_per_unit && !scene.metres_per_unit) {
    scene.notes.push_back(absl::StrFormat(
        "the format states no unit or up axis; read as metres, the skeleton spans %.3g m",
        Span(scene)));
  }
  const double unit = options.metres_per_unit.value_or(scene.metres_per_unit.value_or(1));
  if (unit != 1) {
    ScaleLengths(unit, scene);
    scene.notes.push_back(absl::StrCat("converted from units of ", unit, " m to metres"));
  }
  const Affine turn = options.up_axis ? TurnToYUp(*options.up_axis) : scene.to_y_up;
  if (turn.x.x < 0.5 || turn.y.y < 0.5 || turn.z.z < 0.5) {
    TurnRoots(turn, scene);
    scene.notes.push_back(DescribeTurn(turn) +
                          (Determinant(turn) < 0 ? ", and made them right-handed" : ""));
  }
}

}  // namespace posewire
