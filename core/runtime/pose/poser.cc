#include "core/runtime/pose/poser.h"

#include <algorithm>
#include <array>

#include "core/runtime/pose/simd.h"

namespace posewire {
namespace {

// About what a core's own caches hold, and the part of the shared one that it can count on.
constexpr size_t kOwnCacheBytes = size_t{512} << 10;
constexpr size_t kSharedCacheBytes = size_t{8} << 20;

// Fetching the memory that a pose will go to while it is being worked out hides the wait.
void Prefetch(const std::byte* bytes, size_t size) {
  constexpr size_t kLinesAtOnce = 4;
  for (size_t at = 0; at + kLinesAtOnce * kCacheLineBytes <= size;
       at += kLinesAtOnce * kCacheLineBytes) {
#pragma GCC unroll 4
    for (size_t line = 0; line < kLinesAtOnce; ++line) {
      __builtin_prefetch(bytes + at + line * kCacheLineBytes, /*rw=*/1, /*locality=*/2);
    }
  }
}

bool Adjoin(std::span<const PoseTask> tasks, size_t pose_bytes) {
  const auto apart = [pose_bytes](const PoseTask& a, const PoseTask& b) {
    return a.out + pose_bytes != b.out;
  };
  return std::ranges::adjacent_find(tasks, apart) == tasks.end();
}

}  // namespace

void Poser::Pose(const PoseRequest& request, std::span<const PoseTask> tasks) {
  const PoseAssets& assets = *request.assets;
  const Kernels& kernels = CurrentKernels();
  const size_t width = std::min<size_t>(kernels.lanes, tasks.size());
  const size_t blocks = assets.rest.size();
  OutputJob job = Prepare(request, width);
  const size_t pose_bytes = request.bones.size() * FloatsPerBone(request.format) * sizeof(float);
  const bool outgrows_own_cache = request.total_bytes > kOwnCacheBytes;
  const bool outgrows_caches = request.total_bytes > kSharedCacheBytes;
  if (outgrows_caches && staging_.size() < width * pose_bytes) staging_.resize(width * pose_bytes);
  const PoseExtent least = job.extent;
  for (size_t first = 0; first < tasks.size(); first += width) {
    const size_t count = std::min(width, tasks.size() - first);
    // Non-temporal stores of whole lines spare reading each from memory first.
    const bool staged = outgrows_caches && Adjoin(tasks.subspan(first, count), pose_bytes);
    std::array<int, kMaxLanes> moved_slots;
    int most_moved = 0;
    for (size_t lane = 0; lane < count; ++lane) {
      const PoseTask& task = tasks[first + lane];
      PoseBlock* pose = &poses_[lane * blocks];
      if (outgrows_own_cache && !staged) Prefetch(task.out, pose_bytes);
      moved_slots[lane] = runner_.Run(assets, task.recipe, least, pose);
      most_moved = std::max(most_moved, moved_slots[lane]);
      lanes_[lane] = {pose, task.placement, staged ? &staging_[lane * pose_bytes] : task.out};
    }
    for (size_t lane = 0; lane < count; ++lane) {
      if (moved_slots[lane] == most_moved) continue;
      CopyPositions(assets.rest.data(), moved_slots[lane], most_moved, &poses_[lane * blocks]);
    }
    job.lanes = {lanes_.data(), count};
    job.extent.moved_slots = most_moved;
    kernels.output(job);
    if (staged) kernels.copy_non_temporal({staging_.data(), count * pose_bytes}, tasks[first].out);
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
  std::array<Layer, 2> layers{};
  layers[0].ReadFrom(*request.assets, first);
  layers[1].ReadFrom(*request.assets, second);
  layers[1].SetJoin(Layer::Join::kBlend, weight);
  kernels.mix(layers, job.extent, first);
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
