// Poses characters from their recipes.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/runtime/pose/recipe_runner.h"

namespace posewire {

// Which bones to write, and how.
struct PoseRequest {
  const PoseAssets* assets = nullptr;
  std::span<const int> bones;  // The skeleton's, in output order; at least one.
  BoneFormat format = BoneFormat::kTransform;
  bool local = false;
  // Of all the poses that are written with these, by any thread. It changes only the speed.
  size_t total_bytes = 0;
};

// A character to pose.
struct PoseTask {
  Recipe recipe;
  Placement placement;       // The identity for local and model space.
  std::byte* out = nullptr;  // Room for the request's bones.
};

// A recipe with its clips moved in time.
struct ShiftedRecipe {
  Recipe recipe;
  Time shift = 0;
};

// Holds only scratch space. A bone's bits depend on its recipe alone: not on the other bones or
// characters asked for, nor on the instruction set. One thread at a time.
class Poser {
 public:
  void Pose(const PoseRequest& request, std::span<const PoseTask> tasks);

  // One character's pose in model space, as the local blend of two recipes.
  void PoseBetween(const PoseRequest& request, const ShiftedRecipe& from, const ShiftedRecipe& to,
                   float weight, std::byte* out);

  size_t MemoryBytes() const {
    return poses_.capacity() * sizeof(PoseBlock) +
           output_scratch_.capacity() * sizeof(BlockFloats) + staging_.capacity();
  }

 private:
  // Makes room, and returns the job that lacks only its lanes.
  OutputJob Prepare(const PoseRequest& request, size_t lanes);

  RecipeRunner runner_;
  std::array<OutputLane, kMaxLanes> lanes_;
  std::vector<PoseBlock> poses_;  // One local pose per lane.
  std::vector<BlockFloats> output_scratch_;
  std::vector<std::byte> staging_;  // One finished pose per lane, before its non-temporal copy.
};

}  // namespace posewire
