// Runs a recipe to a local pose.
#pragma once

#include <span>
#include <vector>

#include "core/pose/kernels.h"
#include "core/pose/pose_assets.h"

namespace posewire {

// A monotonic clock in nanoseconds. The core has none of its own.
using NanoClock = int64_t (*)();

// Holds only scratch space, so results never depend on earlier runs. One thread at a time.
class RecipeRunner {
 public:
  // Writes `extent` of the pose to `out`, which has room for the whole skeleton. Clips are sampled
  // `shift` later than the recipe's tick. Returns the slots whose positions it wrote: those of
  // `extent.moved_slots`, and any more that the recipe may move.
  int Run(const PoseAssets& assets, const Recipe& recipe, PoseExtent extent, PoseBlock* out,
          Time shift = 0);

  // The nanoseconds that each operation takes on the whole skeleton, with warm caches. A sample
  // that is taken on the way to a blend is timed as if it were stored.
  std::vector<double> Profile(const PoseAssets& assets, const Recipe& recipe, NanoClock clock);

 private:
  // What is known of one operation's result.
  struct Result {
    const PoseBlock* pose = nullptr;
    PoseBlock* buffer = nullptr;  // The scratch that it holds.
    int readers = 0;              // Operations that have yet to read it from memory.
  };

  struct Pass {
    const PoseAssets& assets;
    const Recipe& recipe;
    const Kernels& kernels;
    PoseExtent extent;
    Time shift;
  };

  // Fills `readers`, and returns the slots whose positions the recipe may move.
  int Survey(const PoseAssets& assets, std::span<const Op> ops);
  PoseBlock* TakeBuffer();
  void Release(PoseId input);
  void ResetBuffers(size_t blocks);

  // Returns the result: `out`, or a pose that exists already.
  const PoseBlock* Execute(const Pass& pass, size_t index, bool has_stored_b, PoseBlock* out);
  // The same for the operations that read no clip.
  const PoseBlock* ExecuteRare(const Pass& pass, size_t index, PoseBlock* out);

  std::vector<Result> results_;
  std::vector<LocalPose> buffers_;
  std::vector<PoseBlock*> free_buffers_;
  size_t buffer_blocks_ = 0;
  std::vector<ChainRotations> chain_;
};

}  // namespace posewire
