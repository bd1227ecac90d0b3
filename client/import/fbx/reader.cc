#include "client/import/fbx/reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "client/import/fbx/blend_shapes.h"
#include "client/import/fbx/meshes.h"
#include "client/import/fbx/mirroring.h"
#include "client/import/fbx/skeleton.h"
#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status ReadUnitAndAxes(const FbxObject& settings, Scene& scene) {
  // FBX counts in centimetres.
  const double unit = settings.Number("UnitScaleFactor", 1) / 100;
  if (!(unit > 0) || !std::isfinite(unit)) return BadAsset("its UnitScaleFactor is not above 0");
  scene.metres_per_unit = unit;

  std::array<Vec3, 3> images;
  const auto send = [&](const std::string& name, int usual, const Vec3& to) {
    const double axis = settings.Number(name, usual);
    const double sign = settings.Number(name + "Sign", 1);
    if (axis >= 0 && axis < 3) images[static_cast<size_t>(axis)] = sign < 0 ? -to : to;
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

void ReportUnreadParts(const FbxDocument& document, const FbxAnimation& animation, Scene& scene) {
  if (animation.idle_takes > 0) {
    scene.notes.push_back(
        absl::StrCat("skipped the takes that move nothing: ", animation.idle_takes));
  }
  if (std::ranges::count(document.objects(), "Constraint", &FbxObject::kind) > 0) {
    scene.warnings.emplace_back(
        "it has constraints, which are not applied; export with the animation baked");
  }
}

}  // namespace

absl::StatusOr<Scene> ReadFbx(const AssetFile& file) {
  POSEWIRE_ASSIGN_OR_RETURN(const FbxRecord records, ReadFbxRecords(file.bytes, file.want_meshes));
  const FbxDocument document(records);
  WorkBudget budget(file.bytes.size());
  Scene scene{.keep_every_node = true};
  POSEWIRE_RETURN_IF_ERROR(ReadUnitAndAxes(document.scene(), scene));
  POSEWIRE_ASSIGN_OR_RETURN(const auto hierarchy, ReadFbxHierarchy(document, scene.notes));
  POSEWIRE_ASSIGN_OR_RETURN(const FbxAnimation animation, ReadFbxAnimation(document, budget));
  POSEWIRE_ASSIGN_OR_RETURN(const FbxSkeleton skeleton,
                            FbxSkeleton::Make(hierarchy, animation.takes, budget, scene));
  POSEWIRE_ASSIGN_OR_RETURN(
      const auto shapes, FindFbxBlendShapes(document, animation, file.want_meshes, budget, scene));
  for (const FbxTake& take : animation.takes) {
    POSEWIRE_ASSIGN_OR_RETURN(v1::Clip* const clip, AddClip(take.name, take.timeline, scene));
    POSEWIRE_RETURN_IF_ERROR(skeleton.AddTracksOf(take, budget, *clip, scene));
    POSEWIRE_RETURN_IF_ERROR(AddFbxBlendShapeCurves(shapes, take, budget, *clip));
  }
  MirrorOnlyAlongX(scene);
  POSEWIRE_RETURN_IF_ERROR(HoldDefaultWeights(scene.default_weights, scene.clips));
  const FbxBones bones = skeleton.BonesOfModels();
  MarkFbxSkinJoints(document, bones, scene);
  if (file.want_meshes) ReadFbxMeshes(file, document, bones, shapes, budget, scene);
  ReportUnreadParts(document, animation, scene);
  return scene;
}

}  // namespace posewire
