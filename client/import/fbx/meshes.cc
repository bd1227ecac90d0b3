#include "client/import/fbx/meshes.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "client/import/common/skinning.h"
#include "client/import/fbx/euler.h"
#include "client/import/fbx/materials.h"
#include "client/import/fbx/polygons.h"
#include "core/base/status.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

// What a node applies to its mesh alone, and not to its children.
Affine GeometricTransform(const FbxObject& model) {
  return ToAffine({model.Vector("GeometricTranslation", {}),
                   FromEuler(model.Vector("GeometricRotation", {})),
                   model.Vector("GeometricScaling", kUnitScale)});
}

// A geometry may be shown by any number of nodes, and each of them reads all of it.
absl::Status SpendOn(const FbxObject& object, WorkBudget& budget) {
  size_t numbers = object.sources.size() + object.record->children.size();
  for (const FbxRecord& child : object.record->children) numbers += child.numbers.size();
  return budget.Require(2 * static_cast<double>(numbers) + 50);
}

class MeshReader {
 public:
  MeshReader(const AssetFile& file, const FbxBones& bones, const std::vector<FbxBlendShape>& shapes,
             WorkBudget& budget, const Scene& scene)
      : bones_(bones), budget_(budget), materials_(file) {
    for (const FbxBlendShape& shape : shapes) shapes_[shape.channel] = &shape;
    for (const SceneNode& node : scene.nodes) {
      rests_.push_back((node.parent == kNoNode ? Affine{} : rests_[node.parent]) *
                       ToAffine(node.rest));
    }
  }

  absl::StatusOr<std::vector<Mesh>> Read(const FbxObject& model, const FbxObject& geometry) {
    POSEWIRE_RETURN_IF_ERROR(SpendOn(geometry, budget_));
    POSEWIRE_RETURN_IF_ERROR(budget_.Require(std::ssize(model.name)));
    Mesh mesh{.name = model.name};
    const Affine geometric = GeometricTransform(model);
    const std::vector<double>& numbers = geometry.record->Child("Vertices").numbers;
    if (numbers.size() % 3 != 0) return BadAsset("its vertices are damaged");
    for (size_t i = 0; i < numbers.size(); i += 3) {
      mesh.vertices.push_back(
          {.position = TransformPoint(geometric, {numbers[i], numbers[i + 1], numbers[i + 2]})});
    }
    const int node = bones_.at(&model);
    for (const FbxObject* skin : geometry.Members("Deformer")) {
      if (skin->subclass() != "Skin" || !mesh.joints.empty()) continue;
      POSEWIRE_RETURN_IF_ERROR(SpendOn(*skin, budget_));
      for (const FbxObject* cluster : skin->Members("Deformer")) {
        POSEWIRE_RETURN_IF_ERROR(AddCluster(*cluster, node, mesh));
      }
    }
    BindLooseVertices({.bone = node}, mesh);
    POSEWIRE_RETURN_IF_ERROR(FinishMesh(mesh));
    for (const FbxObject* deformer : geometry.Members("Deformer")) {
      POSEWIRE_RETURN_IF_ERROR(SpendOn(*deformer, budget_));
      for (const FbxObject* channel : deformer->Members("Deformer")) {
        POSEWIRE_RETURN_IF_ERROR(AddMorphTarget(*channel, geometric, mesh));
      }
    }
    POSEWIRE_RETURN_IF_ERROR(SpendOn(model, budget_));
    std::vector<FbxMaterial> materials;
    for (const FbxObject* material : model.Members("Material"))
      materials.push_back(materials_.Read(*material));
    return SplitFbxPolygons(mesh, *geometry.record, geometric, materials, budget_);
  }

 private:
  // Of a channel with in-between shapes, only the last is read.
  absl::Status AddMorphTarget(const FbxObject& channel, const Affine& geometric, Mesh& mesh) {
    if (!shapes_.contains(&channel)) return absl::OkStatus();
    POSEWIRE_RETURN_IF_ERROR(SpendOn(channel, budget_));
    const std::vector<const FbxObject*> forms = channel.Members("Geometry");
    if (forms.empty()) return absl::OkStatus();
    POSEWIRE_RETURN_IF_ERROR(SpendOn(*forms.back(), budget_));
    const std::vector<double>& vertices = forms.back()->record->Child("Indexes").numbers;
    const std::vector<double>& by = forms.back()->record->Child("Vertices").numbers;
    const FbxBlendShape& shape = *shapes_.at(&channel);
    POSEWIRE_RETURN_IF_ERROR(budget_.Require(std::ssize(shape.curve_name)));
    Mesh::MorphTarget target{{{shape.curve_name}}, static_cast<float>(shape.rest_weight)};
    for (size_t i = 0; i < std::min(vertices.size(), by.size() / 3); ++i) {
      const Vec3 moved = TransformPoint(geometric, {by[3 * i], by[3 * i + 1], by[3 * i + 2]});
      AddMorphOffset(AsIndex(vertices[i]), moved - geometric.position, target);
    }
    mesh.morph_targets.push_back(std::move(target));
    return absl::OkStatus();
  }

  // A cluster binds some vertices to one bone.
  absl::Status AddCluster(const FbxObject& cluster, int node, Mesh& mesh) {
    POSEWIRE_RETURN_IF_ERROR(SpendOn(cluster, budget_));
    const std::vector<const FbxObject*> links = cluster.Members("Model");
    if (links.empty() || !bones_.contains(links.front())) return absl::OkStatus();
    const FbxRecord& record = *cluster.record;
    const std::vector<double>& vertices = record.Child("Indexes").numbers;
    const std::vector<double>& weights = record.Child("Weights").numbers;
    if (vertices.size() != weights.size()) return BadAsset("its skin's weights are damaged");
    for (size_t i = 0; i < vertices.size(); ++i) {
      if (AsIndex(vertices[i]) >= mesh.vertices.size()) continue;
      AddInfluence({static_cast<uint32_t>(mesh.joints.size()), static_cast<float>(weights[i])},
                   mesh.vertices[AsIndex(vertices[i])]);
    }
    const int bone = bones_.at(links.front());
    mesh.joints.push_back({bone, BindMatrix(record, node, bone)});
    return absl::OkStatus();
  }

  // `Transform` leads from the mesh to the bone, and `TransformLink` from the bone to the scene.
  Affine BindMatrix(const FbxRecord& cluster, int node, int bone) const {
    const std::vector<double>& to_bone = cluster.Child("Transform").numbers;
    if (to_bone.size() == 16 && std::ranges::count(to_bone, 0.0) < 16) return FromColumns(to_bone);
    const std::vector<double>& link = cluster.Child("TransformLink").numbers;
    return Inverse(link.size() == 16 ? FromColumns(link) : rests_[bone]).value_or(Affine{}) *
           rests_[node];
  }

  const FbxBones& bones_;
  WorkBudget& budget_;
  FbxMaterialReader materials_;
  // By channel.
  std::map<const FbxObject*, const FbxBlendShape*> shapes_;
  // In the scene's space.
  std::vector<Affine> rests_;
};

}  // namespace

void MarkFbxSkinJoints(const FbxDocument& document, const FbxBones& bones, Scene& scene) {
  for (const FbxObject& cluster : document.objects()) {
    if (cluster.subclass() != "Cluster") continue;
    for (const FbxObject* link : cluster.Members("Model")) {
      if (bones.contains(link)) scene.nodes[bones.at(link)].joint = true;
    }
  }
}

void ReadFbxMeshes(const AssetFile& file, const FbxDocument& document, const FbxBones& bones,
                   const std::vector<FbxBlendShape>& shapes, WorkBudget& budget, Scene& scene) {
  MeshReader reader(file, bones, shapes, budget, scene);
  MeshFaults faults;
  for (const FbxObject& model : document.objects()) {
    if (!bones.contains(&model)) continue;
    for (const FbxObject* geometry : model.Members("Geometry")) {
      if (geometry->subclass() != "Mesh" || !budget.Spend(0)) continue;
      absl::StatusOr<std::vector<Mesh>> parts = reader.Read(model, *geometry);
      faults.Add(bones.at(&model), parts.status());
      if (parts.ok()) std::ranges::move(*parts, std::back_inserter(scene.meshes));
    }
  }
  faults.Warn(scene);
}

}  // namespace posewire
