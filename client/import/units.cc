#include "client/import/units.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/import/scene_roles.h"
#include "core/base/status.h"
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
    for (Mesh::MorphTarget& target : mesh.morph_targets) {
      for (Mesh::MorphTarget::Offset& offset : target.offsets) {
        for (float& length : offset.by) length = static_cast<float>(length * factor);
      }
    }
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

// The longest side of the bounds of any one tree of bones. Two roots may stand far apart.
double Span(const Armature& armature, std::span<const Vec3> at) {
  std::vector<Vec3> least(at.begin(), at.end());
  std::vector<Vec3> most = least;
  double span = 0;
  for (int bone = armature.size() - 1; bone >= 0; --bone) {
    span = std::max(span, LargestMagnitude(most[bone] - least[bone]));
    const int parent = armature.parent(bone);
    if (parent == kNoBone) continue;
    least[parent] = Min(least[parent], least[bone]);
    most[parent] = Max(most[parent], most[bone]);
  }
  return span;
}

absl::StatusOr<double> GuessUnit(const RoleSearch& roles, Scene& scene) {
  constexpr double kLargestInMetres = 5;
  constexpr double kUsualHeight = 1.7;
  // Decimetres, CMU's unit, inches, centimetres and millimetres.
  constexpr std::array kUnits = {0.1, 0.0254 / 0.45, 0.0254, 0.01, 0.001};
  const Armature armature = ArmatureOf(scene);
  const std::vector<Vec3> at = armature.Positions(armature.skeleton.rest);
  const bool humanoid = roles.fault.empty();
  const double size = humanoid ? roles.body.Height(at) : Span(armature, at);
  if (size <= kLargestInMetres) {
    scene.notes.push_back(absl::StrFormat(
        "the format states no unit or up axis; read as metres, the skeleton spans %.3g m", size));
    return 1;
  }
  const auto misfit = [&](double unit) {
    return std::max(size * unit / kUsualHeight, kUsualHeight / (size * unit));
  };
  const double unit = std::ranges::min(kUnits, {}, misfit);
  if (!humanoid || misfit(unit) > 1.6) {
    return BadAsset(absl::StrFormat(
        "the format states no unit, and in metres the skeleton would span %.3g m; give the unit "
        "with --unit, or `import: {unit}` in a scenario: 0.01 for centimetres, or 1 for metres",
        size));
  }
  scene.notes.push_back(
      absl::StrFormat("the format states no unit; in units of %.3g m this humanoid is about %.2f m "
                      "tall, so that is "
                      "used. --unit gives another",
                      unit, size * unit));
  return unit;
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

absl::Status ConvertUnit(const ImportOptions& options, const RoleSearch& roles, Scene& scene) {
  std::optional<double> unit =
      options.metres_per_unit ? options.metres_per_unit : scene.metres_per_unit;
  if (!unit) {
    POSEWIRE_ASSIGN_OR_RETURN(unit, GuessUnit(roles, scene));
  }
  if (*unit != 1) {
    ScaleLengths(*unit, scene);
    scene.notes.push_back(absl::StrCat("converted from units of ", *unit, " m to metres"));
  }
  return absl::OkStatus();
}

void ConvertAxes(const ImportOptions& options, Scene& scene) {
  const Affine turn = options.up_axis ? TurnToYUp(*options.up_axis) : scene.to_y_up;
  if (turn.x.x < 0.5 || turn.y.y < 0.5 || turn.z.z < 0.5) {
    TurnRoots(turn, scene);
    scene.notes.push_back(DescribeTurn(turn) +
                          (Determinant(turn) < 0 ? ", and made them right-handed" : ""));
  }
}

}  // namespace posewire
