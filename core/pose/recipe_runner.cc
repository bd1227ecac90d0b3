#include "core/pose/recipe_runner.h"

#include <algorithm>
#include <limits>

#include "core/pose/capture.h"
#include "core/pose/simd.h"

namespace posewire {
namespace {

// Model-space rotations read whole chains of their inputs after the kernel has written its result.
bool WorksInPlace(const PoseAssets& assets, const Op& op) {
  const bool masked = op.kind() == OpKind::kMask || op.kind() == OpKind::kAddInModelSpace;
  return !masked || assets.masks[op.subject()].chain.empty();
}

}  // namespace

void RecipeRunner::Run(const PoseAssets& assets, const Recipe& recipe, PoseExtent extent,
                       PoseBlock* out, Time shift) {
  const int animated =
      std::min(std::max(extent.slots, assets.control_slots), assets.lod_slots[recipe.lod]);
  const Pass pass{assets, recipe, CurrentKernels(), {animated, extent.components}, shift};
  if (buffer_blocks_ < assets.rest.size()) ResetBuffers(assets.rest.size());
  CountReaders(recipe.ops);

  const size_t last = recipe.ops.size() - 1;
  for (size_t i = 0; i < last; ++i) {
    Result& result = results_[i];
    if (result.readers == 0) continue;
    const Op& op = recipe.ops[i];
    const bool in_place = WorksInPlace(assets, op);
    if (in_place) ReleaseInputs(op);
    result.buffer = TakeBuffer();
    result.pose = Execute(pass, i, result.buffer);
    if (!in_place) ReleaseInputs(op);
  }
  const PoseBlock* pose = Execute(pass, last, out);
  if (pose != out) CopySlots(pose, 0, pass.extent, out);
  ReleaseInputs(recipe.ops[last]);
  if (animated < extent.slots) CopySlots(assets.rest.data(), animated, extent, out);
}

std::vector<double> RecipeRunner::Profile(const PoseAssets& assets, const Recipe& recipe,
                                          NanoClock clock) {
  constexpr int kRounds = 5;
  constexpr int kRepeats = 32;
  const PoseExtent extent{assets.lod_slots[recipe.lod], assets.components()};
  const Pass pass{assets, recipe, CurrentKernels(), extent, 0};
  CountReaders(recipe.ops);
  std::vector<LocalPose> poses(recipe.ops.size(), assets.rest);
  std::vector<double> costs(recipe.ops.size());
  for (size_t i = 0; i < recipe.ops.size(); ++i) {
    if (results_[i].readers == 0) continue;
    int64_t fastest = std::numeric_limits<int64_t>::max();
    for (int round = 0; round < kRounds; ++round) {
      const int64_t start = clock();
      for (int n = 0; n < kRepeats; ++n) results_[i].pose = Execute(pass, i, poses[i].data());
      fastest = std::min(fastest, clock() - start);
    }
    costs[i] = static_cast<double>(fastest) / kRepeats;
  }
  return costs;
}

void RecipeRunner::CountReaders(std::span<const Op> ops) {
  results_.assign(ops.size(), {});
  results_.back().readers = 1;
  for (size_t i = ops.size(); i-- > 0;) {
    if (results_[i].readers == 0) continue;
    if (ops[i].inputs() >= 1) ++results_[ops[i].a()].readers;
    if (ops[i].inputs() == 2) ++results_[ops[i].b()].readers;
  }
}

PoseBlock* RecipeRunner::TakeBuffer() {
  if (free_buffers_.empty()) return buffers_.emplace_back(buffer_blocks_).data();
  PoseBlock* buffer = free_buffers_.back();
  free_buffers_.pop_back();
  return buffer;
}

void RecipeRunner::ReleaseInputs(const Op& op) {
  // `a` goes last and so is taken first: masks and controls then change it without a copy.
  for (int input = op.inputs(); input-- > 0;) {
    Result& result = results_[input == 0 ? op.a() : op.b()];
    if (--result.readers == 0) free_buffers_.push_back(result.buffer);
  }
}

void RecipeRunner::ResetBuffers(size_t blocks) {
  buffers_.clear();
  free_buffers_.clear();
  buffer_blocks_ = blocks;
}

const PoseBlock* RecipeRunner::Execute(const Pass& pass, size_t index, PoseBlock* out) {
  const auto& [assets, recipe, kernels, extent, shift] = pass;
  const Op& op = recipe.ops[index];
  const PoseBlock* a = op.inputs() >= 1 ? results_[op.a()].pose : nullptr;
  const PoseBlock* b = op.inputs() == 2 ? results_[op.b()].pose : nullptr;
  switch (op.kind()) {
    case OpKind::kArguments:
    case OpKind::kRest:
      return assets.rest.data();
    case OpKind::kCapture:
      return recipe.captures[op.subject()]->pose.data();
    case OpKind::kSample: {
      const PackedClip& clip = assets.clips[op.subject()];
      kernels.sample(clip, clip.timeline.Locate(SampleTime(op, clip.length, shift)), extent, out);
      break;
    }
    case OpKind::kBlend:
      kernels.blend(a, b, op.weight(), extent, out);
      break;
    case OpKind::kMask:
      kernels.blend_masked(a, b, op.weight(), assets.masks[op.subject()], extent, out);
      BlendInModelSpace(assets.masks[op.subject()], a, b, op.weight(), extent.slots, chain_, out);
      break;
    case OpKind::kAdd:
      kernels.add(a, b, op.weight(), /*turn=*/true, extent, out);
      break;
    case OpKind::kAddInModelSpace:
      kernels.add(a, b, op.weight(), /*turn=*/false, extent, out);
      AddInModelSpace(assets.masks[op.subject()], a, b, op.weight(), extent.slots, chain_, out);
      break;
    case OpKind::kOffset:
      kernels.offset(a, recipe.captures[op.subject()]->pose.data(), op.weight(), extent, out);
      break;
    case OpKind::kControl: {
      CopySlots(a, 0, extent, out);
      PoseEditor editor(assets.layout, assets.rest.data(), extent, out);
      assets.controls[op.subject()]->Apply(ArgumentsOf(recipe.ops, index), editor);
      break;
    }
  }
  return out;
}

}  // namespace posewire
