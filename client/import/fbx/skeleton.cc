#include "client/import/fbx/skeleton.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/import/fbx/transform_stack.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// The work of finding one node's properties in one take.
constexpr double kNodeCost = 50;

bool IsUneven(const Vec3& scale) {
  return LargestMagnitude(scale - kUnitScale * scale.x) > 5e-4 * LargestMagnitude(scale);
}

Vec3 Reciprocal(const Vec3& v) { return {1 / v.x, 1 / v.y, 1 / v.z}; }

Vec3 AwayFromZero(const Vec3& scale) {
  const auto away = [](double factor) { return std::abs(factor) < 1e-4 ? 1e-4 : factor; };
  return {away(scale.x), away(scale.y), away(scale.z)};
}

absl::StatusOr<bool> EverScalesUnevenly(const FbxObject& model, const FbxTake& take,
                                        WorkBudget& budget) {
  const FbxProperty scaling = take.Property(model, kFbxScaling, kUnitScale);
  SplineMotion motion{[&](double time) { return Transform{.scale = scaling.At(time)}; }};
  scaling.AddTo(motion);
  POSEWIRE_ASSIGN_OR_RETURN(const auto keys, Bake(motion, take.timeline, 0, budget));
  return std::ranges::any_of(keys, [](const TransformKey& k) { return IsUneven(k.value.scale); });
}

}  // namespace

// The bones' local transforms in one take. Its motions refer to it.
class FbxSkeleton::Poser {
 public:
  static absl::StatusOr<Poser> Make(std::span<const Node> nodes, const FbxTake& take,
                                    WorkBudget& budget) {
    Poser poser;
    poser.nodes_ = nodes;
    for (const Node& node : nodes) {
      SplineMotion reads;
      poser.stacks_.emplace_back(*node.model, take).AddTo(reads);
      POSEWIRE_RETURN_IF_ERROR(budget.Require(kNodeCost + 10 * reads.cost));
    }
    return poser;
  }

  // In each of these two, the motion costs nothing if and only if the take leaves the bone alone.
  SplineMotion OfBone(int index, WorkBudget& budget) const {
    const Node& node = nodes_[index];
    SplineMotion motion{[this, index](double time) { return BoneAt(index, time); }};
    stacks_[index].AddTo(motion);
    if (node.inheritance == Inheritance::kMatrix) return motion;
    if (nodes_[node.parent].uneven) {
      AddWholeScale(node.parent, motion, budget);
    } else if (node.inheritance == Inheritance::kCompensated) {
      stacks_[node.parent].scaling().AddTo(motion);
    }
    return motion;
  }

  SplineMotion OfUnscaledBone(int index, WorkBudget& budget) const {
    SplineMotion motion{[this, index](double time) {
      return Transform{.scale = Reciprocal(WholeScale(index, time))};
    }};
    AddWholeScale(index, motion, budget);
    return motion;
  }

 private:
  Vec3 OwnScale(int index, double time) const {
    const Vec3 scale = stacks_[index].scaling().At(time);
    return nodes_[index].is_divisor ? AwayFromZero(scale) : scale;
  }

  // The scale that is applied last in the node's matrix in the scene.
  Vec3 WholeScale(int index, double time) const {
    Vec3 scale = kUnitScale;
    for (; index != kNoNode; index = nodes_[index].scale_source) {
      scale = scale * OwnScale(index, time);
    }
    return scale;
  }

  void AddWholeScale(int index, SplineMotion& motion, WorkBudget& budget) const {
    double links = 0;
    for (; index != kNoNode && budget.Spend(1 + motion.cost / 100); ++links) {
      stacks_[index].scaling().AddTo(motion);
      index = nodes_[index].scale_source;
    }
    if (motion.cost > 0) motion.cost += links;
  }

  Transform BoneAt(int index, double time) const {
    const Node& node = nodes_[index];
    Transform local = stacks_[index].At(time);
    if (node.is_divisor) local.scale = AwayFromZero(local.scale);
    if (node.inheritance == Inheritance::kMatrix) return local;
    if (nodes_[node.parent].uneven) {
      // The parent's scale moves its children, however they inherit it.
      local.position = local.position * WholeScale(node.parent, time);
      local.scale = local.scale * WholeScale(node.scale_source, time);
    } else if (node.inheritance == Inheritance::kCompensated) {
      local.scale = local.scale * Reciprocal(OwnScale(node.parent, time));
    }
    return local;
  }

  std::span<const Node> nodes_;
  std::vector<FbxTransformStack> stacks_;
};

absl::StatusOr<FbxSkeleton> FbxSkeleton::Make(std::span<const FbxNode> hierarchy,
                                              std::span<const FbxTake> takes, WorkBudget& budget,
                                              Scene& scene) {
  FbxSkeleton skeleton;
  skeleton.LinkScales(hierarchy);
  POSEWIRE_RETURN_IF_ERROR(skeleton.FindUnevenScales(takes, budget));
  POSEWIRE_RETURN_IF_ERROR(skeleton.AddBones(budget, scene));
  skeleton.tolerances_ = PositionTolerances(scene);
  return skeleton;
}

void FbxSkeleton::LinkScales(std::span<const FbxNode> hierarchy) {
  for (const FbxNode& source : hierarchy) {
    Node& node = nodes_.emplace_back(Node{source});
    const double type = node.model->Number("InheritType", 1);
    if (node.parent == kNoNode || (type != 0 && type != 2)) continue;
    Node& parent = nodes_[node.parent];
    node.inheritance = type == 0 ? Inheritance::kAlongOwnAxes : Inheritance::kCompensated;
    node.scale_source = type == 0 ? node.parent : parent.scale_source;
    parent.has_special_child = true;
    parent.is_divisor |= type == 2;
  }
}

absl::Status FbxSkeleton::FindUnevenScales(std::span<const FbxTake> takes, WorkBudget& budget) {
  for (Node& node : nodes_) {
    if (!node.has_special_child) continue;
    node.uneven = IsUneven(FbxTake().Property(*node.model, kFbxScaling, kUnitScale).rest) ||
                  (node.scale_source != kNoNode && nodes_[node.scale_source].uneven);
    for (size_t take = 0; take < takes.size() && !node.uneven; ++take) {
      POSEWIRE_ASSIGN_OR_RETURN(node.uneven, EverScalesUnevenly(*node.model, takes[take], budget));
    }
  }
  for (size_t i = nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    node.is_divisor |= node.uneven;
    if (node.is_divisor && node.scale_source != kNoNode)
      nodes_[node.scale_source].is_divisor = true;
  }
  return absl::OkStatus();
}

absl::Status FbxSkeleton::AddBones(WorkBudget& budget, Scene& scene) {
  POSEWIRE_ASSIGN_OR_RETURN(const Poser rest, Poser::Make(nodes_, FbxTake(), budget));
  for (int i = 0; i < std::ssize(nodes_); ++i) {
    Node& node = nodes_[i];
    SceneNode bone{.name = node.model->name,
                   .rest = rest.OfBone(i, budget).at(0),
                   .joint = node.model->subclass().starts_with("Limb")};
    if (node.parent != kNoNode) {
      const Node& parent = nodes_[node.parent];
      const bool unscaled = parent.uneven && node.inheritance != Inheritance::kMatrix;
      bone.parent = unscaled ? parent.unscaled_bone : parent.bone;
    }
    node.bone = static_cast<int>(scene.nodes.size());
    scene.nodes.push_back(std::move(bone));
    if (node.uneven) {
      node.unscaled_bone = node.bone + 1;
      scene.nodes.push_back({.name = node.model->name + "_unscaled",
                             .parent = node.bone,
                             .rest = rest.OfUnscaledBone(i, budget).at(0)});
    }
    POSEWIRE_RETURN_IF_ERROR(budget.Require(0));
  }
  return absl::OkStatus();
}

absl::Status FbxSkeleton::AddTracksOf(const FbxTake& take, WorkBudget& budget, v1::Clip& clip,
                                      Scene& scene) const {
  POSEWIRE_ASSIGN_OR_RETURN(const Poser poser, Poser::Make(nodes_, take, budget));
  const auto add = [&](int bone, const SplineMotion& motion) -> absl::Status {
    if (motion.cost == 0) return budget.Require(0);
    POSEWIRE_ASSIGN_OR_RETURN(const auto keys,
                              Bake(motion, take.timeline, tolerances_[bone], budget));
    AddTracks(bone, keys, clip);
    scene.nodes[bone].animated = true;
    return absl::OkStatus();
  };
  for (int i = 0; i < std::ssize(nodes_); ++i) {
    POSEWIRE_RETURN_IF_ERROR(add(nodes_[i].bone, poser.OfBone(i, budget)));
    if (!nodes_[i].uneven) continue;
    POSEWIRE_RETURN_IF_ERROR(add(nodes_[i].unscaled_bone, poser.OfUnscaledBone(i, budget)));
  }
  return absl::OkStatus();
}

std::map<const FbxObject*, int> FbxSkeleton::BonesOfModels() const {
  std::map<const FbxObject*, int> bones;
  for (const Node& node : nodes_) bones[node.model] = node.bone;
  return bones;
}

}  // namespace posewire
