#include "core/pose/poser.h"

#include <algorithm>
#include <array>

#include "core/pose/simd.h"

namespace posewire {

void Poser::Pose(const PoseRequest& request, std::span<const PoseTask> tasks) {
  const PoseAssets& assets = *request.assets;
  const Kernels& kernels = CurrentKernels();
  const size_t width = std::min<size_t>(kernels.lanes, tasks.size());
  const size_t blocks = assets.rest.size();
  OutputJob job = Prepare(request, width);
  const PoseExtent least = job.extent;
  for (size_t first = 0; first < tasks.size(); first += width) {
    const size_t count = std::min(width, tasks.size() - first);
    std::array<int, kMaxLanes> moved_slots;
    int most_moved = 0;
    for (size_t lane = 0; lane < count; ++lane) {
      const PoseTask& task = tasks[first + lane];
      PoseBlock* pose = &poses_[lane * blocks];
      moved_slots[lane] = runner_.Run(assets, task.recipe, least, pose);
      most_moved = std::max(most_moved, moved_slots[lane]);
      lanes_[lane] = {pose, task.placement, task.out};
    }
    for (size_t lane = 0; lane < count; ++lane) {
      if (moved_slots[lane] == most_moved) continue;
      CopyPositions(assets.rest.data(), moved_slots[lane], most_moved, &poses_[lane * blocks]);
    }
    job.lanes = {lanes_.data(), count};
    job.extent.moved_slots = most_moved;
    kernels.output(job);
  }
}

void Poser::PoseBetween(const PoseRequest& request, const ShiftedRecipe& from,
                        const ShiftedRecipe& to, float weight, std::byte* out) {
  const Kernels& kernels = CurrentKernels();
  OutputJob job = Prepare(request, 2);
  job.extent.moved_slots = job.extent.slots;
  PoseBlock* first = poses_.data();
  PoseBlock* second = first + request.assets->rest.size();
  runner_.Run(*request.assets, from.recipe, job.extent, first, from.shift);
  runner_.Run(*request.assets, to.recipe, job.extent, second, to.shift);
  kernels.blend(first, {second}, weight, job.extent, first);
  const OutputLane lane{first, {}, out};
  job.lanes = {&lane, 1};
  kernels.output(job);
}

OutputJob Poser::Prepare(const PoseRequest& request, size_t lanes) {
  const PoseAssets& assets = *request.assets;
  PoseExtent extent{assets.layout.size(), assets.components()};
  if (request.bones.size() < assets.layout.slots.size()) {
    int last = 0;
    for (const int bone : request.bones) last = std::max(last, assets.layout.slots[bone]);
    extent.slots = last + 1;
  }
  if (poses_.size() < lanes * assets.rest.size()) poses_.resize(lanes * assets.rest.size());
  if (output_scratch_.size() < OutputScratchSize(extent)) {
    output_scratch_.resize(OutputScratchSize(extent));
  }
  return {.assets = &assets,
          .extent = extent,
          .local = request.local,
          .bones = request.bones,
          .format = request.format,
          .scratch = output_scratch_.data()};
}

}  // namespace posewire
