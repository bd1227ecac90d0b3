#include "core/pose/poser.h"

#include <algorithm>
#include <array>

#include "core/pose/simd.h"

namespace posewire {

void Poser::Pose(const PoseRequest& request, std::span<const PoseTask> tasks) {
  const Kernels& kernels = CurrentKernels();
  const size_t width = std::min<size_t>(kernels.lanes, tasks.size());
  OutputJob job = Prepare(request, width);
  std::array<OutputLane, kMaxLanes> lanes;
  for (size_t first = 0; first < tasks.size(); first += width) {
    const size_t count = std::min(width, tasks.size() - first);
    for (size_t lane = 0; lane < count; ++lane) {
      const PoseTask& task = tasks[first + lane];
      PoseBlock* pose = &poses_[lane * request.assets->rest.size()];
      runner_.Run(*request.assets, task.recipe, job.extent, pose);
      lanes[lane] = {pose, task.placement, task.out};
    }
    job.lanes = {lanes.data(), count};
    kernels.output(job);
  }
}

void Poser::PoseBetween(const PoseRequest& request, const ShiftedRecipe& from,
                        const ShiftedRecipe& to, float weight, std::byte* out) {
  const Kernels& kernels = CurrentKernels();
  OutputJob job = Prepare(request, 2);
  PoseBlock* first = poses_.data();
  PoseBlock* second = first + request.assets->rest.size();
  runner_.Run(*request.assets, from.recipe, job.extent, first, from.shift);
  runner_.Run(*request.assets, to.recipe, job.extent, second, to.shift);
  kernels.blend(first, second, weight, job.extent, first);
  const OutputLane lane{first, {}, out};
  job.lanes = {&lane, 1};
  kernels.output(job);
}

OutputJob Poser::Prepare(const PoseRequest& request, size_t lanes) {
  const PoseAssets& assets = *request.assets;
  const PoseExtent extent{*std::max_element(request.slots.begin(), request.slots.end()) + 1,
                          assets.components()};
  poses_.resize(std::max(poses_.size(), lanes * assets.rest.size()));
  output_scratch_.resize(std::max(output_scratch_.size(), OutputScratchSize(extent)));
  return {.layout = &assets.layout,
          .rest = assets.rest.data(),
          .extent = extent,
          .scale_kind = assets.scale_kind,
          .local = request.local,
          .slots = request.slots,
          .format = request.format,
          .scratch = output_scratch_.data()};
}

}  // namespace posewire
