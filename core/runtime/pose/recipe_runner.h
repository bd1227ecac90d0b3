// Runs a recipe to a local pose.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/runtime/pose/kernels.h"
#include "core/runtime/pose/pose_assets.h"

namespace posewire {

// Holds only scratch space, so results never depend on earlier runs. One thread at a time.
class RecipeRunner {
 public:
  // Writes `extent` of the pose to `out`, which has room for the whole skeleton. Clips are sampled
  // `shift` later than the recipe's tick. Returns the slots whose positions it wrote: those of
  // `extent.moved_slots`, and any more that the recipe may move.
  int Run(const PoseAssets& assets, const Recipe& recipe, PoseExtent extent, PoseBlock* out,
          Time shift = 0);

 private:
  // What is known of one operation's result. A run of samples, blends and additions, each the only
  // reader of the one before, is a stack of layers: only the result of its last is stored.
  struct Result {
    const PoseBlock* pose = nullptr;
    PoseBlock* buffer = nullptr;  // The scratch that it holds.
    int readers = 0;              // Operations that have yet to read it.
    int layers_above = 0;         // In its stack.
    bool is_stored = false;
  };

  struct Pass {
    const PoseAssets& assets;
    const Recipe& recipe;
    const Kernels& kernels;
    PoseExtent extent;
    Time shift;
  };

  // The usual recipe is a single stack of clips, and needs no plan. If this one is, it fills
  // `layers_` and raises `moved_slots`.
  std::span<const Layer> StackOfClips(const PoseAssets& assets, std::span<const Op> ops, Time shift,
                                      int& moved_slots);

  // Fills `results_`, and returns the slots whose positions the recipe may move.
  int Plan(const PoseAssets& assets, std::span<const Op> ops);
  void Execute(const Pass& pass, PoseBlock* out);
  // Each of these makes one stored result. `out` is null for scratch.
  void MixStack(const Pass& pass, size_t top, PoseBlock* out);
  void MixInModelSpace(const Pass& pass, size_t index, PoseBlock* out);
  void Adjust(const Pass& pass, size_t index, PoseBlock* out);

  void Read(const Pass& pass, PoseId input, Layer& layer);
  PoseBlock* PlaceResult(size_t index, PoseBlock* out);
  void Release(PoseId input);

  std::array<Layer, kMaxLayers> layers_;
  std::vector<Result> results_;
  std::vector<LocalPose> buffers_;
  std::vector<PoseBlock*> free_buffers_;
  size_t buffer_blocks_ = 0;
  std::vector<ChainRotations> chain_;
};

}  // namespace posewire
