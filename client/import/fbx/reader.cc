#include "client/import/fbx/reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/import/assimp/file.h"
#include "client/import/assimp/types.h"
#include "client/import/common/file.h"
#include "client/import/fbx/losses.h"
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

// A file without a skin, as Mixamo's clips are, shows its skeleton only in its nodes' types.
void MarkLimbs(const FbxOutline& outline, Scene& scene) {
  std::set<std::string_view> limbs;
  for (const FbxModel& model : outline.models) {
    if (model.joint) limbs.insert(model.name);
  }
  for (SceneNode& node : scene.nodes) node.joint |= limbs.contains(node.name);
}

// In seconds. A file that states no rate gets 1 from assimp.
double FrameOf(const aiScene& scene) {
  constexpr double kSlowestRate = 15;
  return 1 / std::max(scene.mNumAnimations > 0 ? scene.mAnimations[0]->mTicksPerSecond : 0,
                      kSlowestRate);
}

void UnescapeNames(Scene& scene) {
  for (SceneNode& node : scene.nodes) node.name = UnescapedFbxName(node.name);
  for (v1::Clip& clip : scene.clips) clip.set_name(UnescapedFbxName(clip.name()));
}

void NoteSkippedParts(const FbxOutline& outline, Scene& scene) {
  std::vector<std::string> loose;
  for (const FbxModel& model : outline.models) {
    if (model.parents == 0) loose.push_back(model.name);
  }
  if (!loose.empty()) {
    scene.notes.push_back("skipped the nodes that are not in its scene: " + SomeNames(loose));
  }
  if (outline.takes.size() <= scene.clips.size()) return;
  scene.notes.push_back(absl::StrCat("skipped the takes that move nothing: ",
                                     outline.takes.size() - scene.clips.size()));
}

}  // namespace

absl::StatusOr<Scene> ReadFbx(const AssetFile& file) {
  const bool binary = IsBinaryFbx(file.bytes);
  std::string text;
  if (!binary) {
    POSEWIRE_ASSIGN_OR_RETURN(text, DecodeAssetText(file.bytes));
    text = absl::StrReplaceAll(text + '\n', {{"\r\n", "\n"}, {"\r", "\n"}});
  }
  const std::string_view bytes = binary ? file.bytes : text;
  POSEWIRE_ASSIGN_OR_RETURN(const FbxRecord records, ReadFbxRecords(bytes));
  POSEWIRE_ASSIGN_OR_RETURN(AssimpFile fbx, OpenWithAssimp(bytes, "fbx"));
  POSEWIRE_RETURN_IF_ERROR(ReadUnitAndAxes(fbx.source->mMetaData, fbx.scene));
  const FbxOutline outline = OutlineFbx(records);
  const double frame = FrameOf(*fbx.source);
  for (aiAnimation* take : std::span(fbx.source->mAnimations, fbx.source->mNumAnimations)) {
    take->mTicksPerSecond /= outline.time_stretch;
  }
  POSEWIRE_RETURN_IF_ERROR(ReadAssimpClips(fbx));
  if (!binary) UnescapeNames(fbx.scene);
  ReadAssimpMeshes(file.want_meshes, fbx);
  MarkLimbs(outline, fbx.scene);
  std::ranges::move(FbxLosses(outline, frame), std::back_inserter(fbx.scene.warnings));
  WarnOfInheritance(fbx);
  WarnOfSharedNames(fbx.scene);
  NoteSkippedParts(outline, fbx.scene);
  return std::move(fbx.scene);
}

}  // namespace posewire
