// FBX's nodes as bones whose matrices simply multiply.
//
// A node's InheritType says how its parent's scale reaches it: as matrices multiply, along the
// node's own axes, or not at all (Maya's segment scale compensation). Under an even scale the last
// two need only another local scale. Under an uneven one no local transform will do, so the parent
// gets a child `NAME_unscaled` that undoes its scale, and those nodes hang on that.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/baking.h"
#include "client/import/fbx/hierarchy.h"
#include "client/import/fbx/takes.h"

namespace posewire {

class FbxSkeleton {
 public:
  // Fills the scene's nodes, so that they can show any of the takes. The scene must have its unit.
  static absl::StatusOr<FbxSkeleton> Make(std::span<const FbxNode> hierarchy,
                                          std::span<const FbxTake> takes, WorkBudget& budget,
                                          Scene& scene);

  absl::Status AddTracksOf(const FbxTake& take, WorkBudget& budget, v1::Clip& clip,
                           Scene& scene) const;

  // The index of each model among the scene's nodes.
  std::map<const FbxObject*, int> BonesOfModels() const;

 private:
  enum class Inheritance { kMatrix, kAlongOwnAxes, kCompensated };

  struct Node : FbxNode {
    Inheritance inheritance = Inheritance::kMatrix;
    // The node whose whole scale multiplies this one's own, axis by axis.
    int scale_source = kNoNode;
    // Some child does not inherit by matrix; and the node's whole scale is ever uneven.
    bool has_special_child = false;
    bool uneven = false;
    // Something is divided by its scale, which must therefore never be quite 0.
    bool is_divisor = false;
    // Among the scene's nodes.
    int bone = kNoNode;
    int unscaled_bone = kNoNode;
  };

  class Poser;

  void LinkScales(std::span<const FbxNode> hierarchy);
  absl::Status FindUnevenScales(std::span<const FbxTake> takes, WorkBudget& budget);
  absl::Status AddBones(WorkBudget& budget, Scene& scene);

  std::vector<Node> nodes_;
  std::vector<double> tolerances_;
};

}  // namespace posewire
