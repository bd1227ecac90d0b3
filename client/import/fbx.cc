#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/import/assimp_file.h"
#include "client/import/assimp_types.h"
#include "client/import/fbx_outline.h"
#include "client/import/file.h"
#include "client/import/readers.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Values of a node's InheritType: how its parent's scale reaches it. Matrices multiply as in glTF
// only for the value between these two.
constexpr int kScaleAlongOwnAxes = 0;
constexpr int kParentScaleUndone = 2;

template <typename T>
T Setting(const aiMetadata* metadata, const char* key, T otherwise) {
  if (metadata != nullptr) metadata->Get(std::string(key), otherwise);
  return otherwise;
}

absl::Status ReadUnitAndAxes(const aiMetadata* settings, Scene& scene) {
  // FBX counts in centimetres.
  const double unit = Setting(settings, "UnitScaleFactor", 1.0F) / 100.0;
  if (!(unit > 0) || !std::isfinite(unit)) return BadAsset("its UnitScaleFactor is not above 0");
  scene.metres_per_unit = unit;

  std::array<Vec3, 3> images;
  const auto send = [&](const std::string& name, int usual, const Vec3& to) {
    const int axis = Setting(settings, name.c_str(), usual);
    const int sign = Setting(settings, (name + "Sign").c_str(), 1);
    if (axis >= 0 && axis < 3) images[axis] = sign < 0 ? -to : to;
  };
  send("CoordAxis", 0, {1, 0, 0});
  send("UpAxis", 1, {0, 1, 0});
  send("FrontAxis", 2, {0, 0, 1});
  if (const Affine turn{images[0], images[1], images[2], {}}; Determinant(turn) != 0) {
    scene.to_y_up = turn;
  } else {
    scene.warnings.emplace_back("its axes contradict one another, so Y is taken to be up");
  }
  return absl::OkStatus();
}

// Whether a node's own scale is ever other than 1, and ever different from axis to axis.
struct Scaling {
  bool scaled = false;
  bool uneven = false;

  void Add(const Vec3& scale) {
    constexpr double kSlack = 1e-3;
    scaled |= LargestMagnitude(scale - kUnitScale) > kSlack;
    uneven |= LargestMagnitude(scale - kUnitScale * scale.x) > kSlack * LargestMagnitude(scale);
  }
};

std::vector<Scaling> ScalingOfNodes(const Scene& scene) {
  std::vector<Scaling> scaling(scene.nodes.size());
  for (size_t node = 0; node < scaling.size(); ++node)
    scaling[node].Add(scene.nodes[node].rest.scale);
  for (const v1::Clip& clip : scene.clips) {
    for (const v1::Track& track : clip.tracks()) {
      if (track.property() != v1::PROPERTY_SCALE) continue;
      const auto& values = track.keys().values();
      for (int i = 0; i < values.size(); i += 3) {
        scaling[track.bone()].Add({values[i], values[i + 1], values[i + 2]});
      }
    }
  }
  return scaling;
}

void WarnOfInheritance(AssimpFile& file) {
  std::vector<Scaling> scaling = ScalingOfNodes(file.scene);
  std::vector<std::string> names;
  for (size_t node = 0; node < file.nodes.size(); ++node) {
    const int parent = file.scene.nodes[node].parent;
    if (parent == kNoNode) continue;
    const int mode = Setting(file.nodes[node].source->mMetaData, "InheritType", kScaleAlongOwnAxes);
    if ((mode == kParentScaleUndone && scaling[parent].scaled) ||
        (mode == kScaleAlongOwnAxes && scaling[parent].uneven)) {
      names.push_back(file.scene.nodes[node].name);
    }
    scaling[node].uneven |= scaling[parent].uneven;
  }
  if (names.empty()) return;
  file.scene.warnings.push_back(absl::StrCat(
      "bones ", SomeNames(names), " do not inherit their parents' scale in the ordinary way, and ",
      "are wrong while a parent is scaled; turn segment scale compensation off, or export as "
      "glTF"));
}

void WarnOfSparseKeys(AssimpFile& file) {
  // Blender always bakes, and then drops the keys that a straight line makes needless.
  const aiString generator = Setting(file.source->mMetaData, "SourceAsset_Generator", aiString());
  if (std::string_view(generator.C_Str()).starts_with("Blender")) return;
  std::vector<std::string> clips;
  for (size_t clip = 0; clip < file.scene.clips.size(); ++clip) {
    const double frame = 1 / std::max(file.source->mAnimations[clip]->mTicksPerSecond, 15.0);
    if (!SparselyKeyed(file, clip, 1.5 * frame).empty())
      clips.push_back(file.scene.clips[clip].name());
  }
  if (clips.empty()) return;
  file.scene.warnings.push_back(absl::StrCat(
      "clips ", SomeNames(clips), " have keys several frames apart, and any curve between them is ",
      "read as a straight line; export with the animation baked or resampled at every frame"));
}

// assimp applies pre- and post-rotations even where the file has switched them off.
void WarnOfInactiveRotations(AssimpFile& file) {
  std::vector<std::string> names;
  for (size_t i = 0; i < file.nodes.size(); ++i) {
    const AssimpNode& node = file.nodes[i];
    if ((node.helpers.contains("PreRotation") || node.helpers.contains("PostRotation")) &&
        !Setting(node.source->mMetaData, "RotationActive", false)) {
      names.push_back(file.scene.nodes[i].name);
    }
  }
  if (names.empty()) return;
  file.scene.warnings.push_back(absl::StrCat(
      "bones ", SomeNames(names), " have joint orientations that RotationActive does not switch ",
      "on, and they are applied anyway; export as glTF if the pose is wrong"));
}

void WarnOfSharedNames(Scene& scene) {
  std::set<std::string> animated;
  std::vector<std::string> shared;
  for (const SceneNode& node : scene.nodes) {
    if (animated.contains(node.name)) shared.push_back(node.name);
    if (node.animated) animated.insert(node.name);
  }
  if (shared.empty()) return;
  scene.warnings.push_back(absl::StrCat("several nodes share the names ", SomeNames(shared),
                                        ", and their animation is mixed up; rename them"));
}

void WarnOfUnbakedParts(const FbxOutline& outline, Scene& scene) {
  const auto warn = [&](bool found, const char* what) {
    if (!found) return;
    scene.warnings.push_back(absl::StrCat(what, "; export with the animation baked"));
  };
  warn(outline.layers > outline.takes, "it has animation layers, which are not blended");
  warn(outline.constraints > 0, "it has constraints, which are not applied");
  warn(outline.extrapolates, "it has curves that go on outside their keys, and they hold instead");
  if (outline.takes > scene.clips.size()) {
    scene.notes.push_back(
        absl::StrCat("skipped the takes that move nothing: ", outline.takes - scene.clips.size()));
  }
}

}  // namespace

absl::StatusOr<Scene> ReadFbx(const AssetFile& file) {
  const bool binary = IsBinaryFbx(file.bytes);
  const std::string text = binary ? ""
                                  : absl::StrReplaceAll(DecodeAssetText(file.bytes) + '\n',
                                                        {{"\r\n", "\n"}, {"\r", "\n"}});
  const std::string_view bytes = binary ? file.bytes : text;
  POSEWIRE_ASSIGN_OR_RETURN(const FbxOutline outline, OutlineFbx(bytes));
  POSEWIRE_ASSIGN_OR_RETURN(AssimpFile fbx, OpenWithAssimp(bytes, "fbx"));
  POSEWIRE_RETURN_IF_ERROR(ReadUnitAndAxes(fbx.source->mMetaData, fbx.scene));
  POSEWIRE_RETURN_IF_ERROR(ReadAssimpClips(fbx));
  ReadAssimpMeshes(file.want_meshes, fbx);
  WarnOfSparseKeys(fbx);
  WarnOfInheritance(fbx);
  WarnOfInactiveRotations(fbx);
  WarnOfSharedNames(fbx.scene);
  WarnOfUnbakedParts(outline, fbx.scene);
  return std::move(fbx.scene);
}

}  // namespace posewire
