#include "core/runtime/pose/poser.h"

#include <algorithm>
#include <array>

#include <cstring>
#include "core/runtime/pose/simd.h"

namespace posewire {
namespace {

// About the part of the shared cache that a core can count on.
constexpr size_t kSharedCacheBytes = size_t{8} << 20;

bool Adjoin(std::span<const PoseTask> tasks, size_t pose_bytes) {
  const auto apart = [pose_bytes](const PoseTask& a, const PoseTask& b) {
    return a.out + pose_bytes != b.out;
  };
  return std::ranges::adjacent_find(tasks, apart) == tasks.end();
}

// Scales the finished bones about the origin, and then moves them to `position`. The kernels know
// nothing of a character's scale, so that those without one pay nothing.
[[gnu::noinline]] void ApplyScale(const PoseRequest& request, float scale,
                                  const std::array<float, 3>& position, std::byte* out) {
  constexpr int kFirstScale = 7;
  const BoneLayout& layout = request.assets->layout;
  const bool is_matrix = request.format == BoneFormat::kMatrix;
  const int floats = FloatsPerBone(request.format);
  const int first_position = is_matrix ? 9 : 0;
  const int end_of_axes = is_matrix || request.format == BoneFormat::kLocal ? floats - 3 : floats;
  std::array<float, FloatsPerBone(BoneFormat::kWhole)> f{};
  for (const int bone : request.bones) {
    if (!request.local || layout.parents[layout.slots[bone]] == kNoBone) {
      std::memcpy(f.data(), out, floats * sizeof(float));
      for (int i = 0; i < 3; ++i)
        f[first_position + i] = f[first_position + i] * scale + position[i];
      for (int i = is_matrix ? 0 : kFirstScale; i < end_of_axes; ++i) f[i] *= scale;
      std::memcpy(out, f.data(), floats * sizeof(float));
    }
    out += floats * sizeof(float);
  }
}

}  // namespace

void Poser::Pose(const PoseRequest& request, std::span<const PoseTask> tasks) {
  const PoseAssets& assets = *request.assets;
  const Kernels& kernels = CurrentKernels();
  const size_t width = std::min<size_t>(kernels.lanes, tasks.size());
  const size_t blocks = assets.rest.size();
  OutputJob job = Prepare(request, width);
  const size_t pose_bytes = request.bones.size() * FloatsPerBone(request.format) * sizeof(float);
  const bool outgrows_caches = request.total_bytes > kSharedCacheBytes;
  if (outgrows_caches && staging_.size() < width * pose_bytes) staging_.resize(width * pose_bytes);
  const PoseExtent least = job.extent;
  for (size_t first = 0; first < tasks.size(); first += width) {
    const size_t count = std::min(width, tasks.size() - first);
    // Non-temporal stores of whole lines spare reading each from memory first.
    const bool staged = outgrows_caches && Adjoin(tasks.subspan(first, count), pose_bytes);
    std::array<int, kMaxLanes> moved_slots;
    int most_moved = 0;
    bool any_scaled = false;
    for (size_t lane = 0; lane < count; ++lane) {
      const PoseTask& task = tasks[first + lane];
      PoseBlock* pose = &poses_[lane * blocks];
      moved_slots[lane] = runner_.Run(assets, task.recipe, least, pose);
      most_moved = std::max(most_moved, moved_slots[lane]);
      lanes_[lane] = {pose, task.placement, staged ? &staging_[lane * pose_bytes] : task.out};
      if (task.recipe.scale() != 1) [[unlikely]] {
        lanes_[lane].placement.position = {};
        any_scaled = true;
      }
    }
    for (size_t lane = 0; lane < count; ++lane) {
      if (moved_slots[lane] == most_moved) continue;
      CopyPositions(assets.rest.data(), moved_slots[lane], most_moved, &poses_[lane * blocks]);
    }
    job.lanes = {lanes_.data(), count};
    job.extent.moved_slots = most_moved;
    kernels.output(job);
    for (size_t lane = 0; any_scaled && lane < count; ++lane) {
      const auto& [recipe, placement, out] = tasks[first + lane];
      if (recipe.scale() != 1)
        ApplyScale(request, recipe.scale(), placement.position, lanes_[lane].out);
    }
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
  if (to.recipe.scale() != 1) ApplyScale(request, to.recipe.scale(), {}, out);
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
