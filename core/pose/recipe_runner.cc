#include "core/pose/recipe_runner.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/pose/capture.h"
#include "core/pose/simd.h"

namespace posewire {
namespace {

// Model-space rotations read whole chains of both inputs after the kernel has written its result.
bool ReadsChains(const PoseAssets& assets, const Op& op) {
  const bool masked = op.kind() == OpKind::kMask || op.kind() == OpKind::kAddInModelSpace;
  return masked && !assets.masks[op.subject()].chain.empty();
}

// Whether an operation with two inputs takes the second straight from a clip's keys. That rounds
// differently from a stored sample, so it depends on nothing but the recipe.
bool SamplesOnTheWay(const PoseAssets& assets, const Op* ops, const Op& op) {
  return ops[op.b()].kind() == OpKind::kSample && !ReadsChains(assets, op);
}

[[gnu::always_inline]] inline Operand ClipOperand(const PoseAssets& assets, const Op& sample,
                                                  Time shift) {
  const PackedClip& clip = assets.clips[sample.subject()];
  return {nullptr, &clip, clip.timeline.Locate(SampleTime(sample, clip.length, shift))};
}

}  // namespace

inline int RecipeRunner::Survey(const PoseAssets& assets, std::span<const Op> ops) {
  // A run leaves every count at 0, so only new entries need setting.
  if (results_.size() < ops.size()) results_.resize(ops.size());
  Result* const results = results_.data();
  results[ops.size() - 1].readers = 1;
  int moved_slots = 0;
  for (size_t i = ops.size(); i-- > 0;) {
    const Op& op = ops[i];
    if (op.kind() == OpKind::kSample) {
      moved_slots = std::max(moved_slots, assets.clips[op.subject()].moved_slots);
    } else if (results[i].readers == 0) {
      continue;
    } else if (op.inputs() == 2) {
      ++results[op.a()].readers;
      if (!SamplesOnTheWay(assets, ops.data(), op)) ++results[op.b()].readers;
    } else {
      if (op.inputs() == 1) ++results[op.a()].readers;
      if (op.kind() == OpKind::kControl) {
        moved_slots = std::max(moved_slots, assets.control_moved_slots);
      } else if (op.kind() != OpKind::kRest) {
        moved_slots = assets.layout.size();  // A capture may come from another graph.
      }
    }
  }
  return moved_slots;
}

inline PoseBlock* RecipeRunner::TakeBuffer() {
  if (free_buffers_.empty()) return buffers_.emplace_back(buffer_blocks_).data();
  PoseBlock* buffer = free_buffers_.back();
  free_buffers_.pop_back();
  return buffer;
}

inline void RecipeRunner::Release(PoseId input) {
  Result& result = results_[input];
  if (--result.readers == 0) free_buffers_.push_back(result.buffer);
}

void RecipeRunner::ResetBuffers(size_t blocks) {
  buffers_.clear();
  free_buffers_.clear();
  buffer_blocks_ = blocks;
}

[[gnu::always_inline]] inline const PoseBlock* RecipeRunner::Execute(const Pass& pass, size_t index,
                                                                     bool has_stored_b,
                                                                     PoseBlock* out) {
  const auto& [assets, recipe, kernels, extent, shift] = pass;
  const Op& op = recipe.ops[index];
  if (op.kind() == OpKind::kSample) {
    kernels.sample(ClipOperand(assets, op, shift), extent, out);
    return out;
  }
  if (op.inputs() < 2) return ExecuteRare(pass, index, out);

  const PoseBlock* a = results_[op.a()].pose;
  const Operand b = has_stored_b ? Operand{results_[op.b()].pose}
                                 : ClipOperand(assets, recipe.ops[op.b()], shift);
  if (op.kind() == OpKind::kBlend) {
    kernels.blend(a, b, op.weight(), extent, out);
  } else if (op.kind() == OpKind::kMask) {
    const BoneMask& mask = assets.masks[op.subject()];
    kernels.blend_masked(a, b, op.weight(), mask, extent, out);
    if (has_stored_b) BlendInModelSpace(mask, a, b.pose, op.weight(), extent.slots, chain_, out);
  } else {
    const bool local = op.kind() == OpKind::kAdd;
    kernels.add(a, b, op.weight(), /*turn=*/local, extent, out);
    if (!local && has_stored_b) {
      AddInModelSpace(assets.masks[op.subject()], a, b.pose, op.weight(), extent.slots, chain_,
                      out);
    }
  }
  return out;
}

int RecipeRunner::Run(const PoseAssets& assets, const Recipe& recipe, PoseExtent extent,
                      PoseBlock* out, Time shift) {
  const int animated =
      std::min(std::max(extent.slots, assets.control_slots), assets.lod_slots[recipe.lod]);
  const int moved = std::max(extent.moved_slots, Survey(assets, recipe.ops));
  const Pass pass{assets,
                  recipe,
                  CurrentKernels(),
                  {animated, extent.components, std::min(moved, animated)},
                  shift};
  if (buffer_blocks_ < assets.rest.size()) ResetBuffers(assets.rest.size());

  const Op* const ops = recipe.ops.data();
  const size_t last = recipe.ops.size() - 1;
  Result* const results = results_.data();
  for (size_t i = 0; i <= last; ++i) {
    Result& result = results[i];
    if (result.readers == 0) continue;
    const Op& op = ops[i];
    const bool has_stored_b = op.inputs() == 2 && !SamplesOnTheWay(assets, ops, op);
    // The usual operation is the last to read its first input, and writes over it.
    const bool in_place = i != last && op.inputs() > 0 && results[op.a()].readers == 1 &&
                          (!has_stored_b || !ReadsChains(assets, op));
    if (in_place) {
      results[op.a()].readers = 0;
      result.buffer = results[op.a()].buffer;
    } else {
      result.buffer = i == last ? out : TakeBuffer();
    }
    result.pose = Execute(pass, i, has_stored_b, result.buffer);
    if (!in_place && op.inputs() > 0) Release(op.a());
    if (has_stored_b) Release(op.b());
  }
  results[last].readers = 0;
  if (results[last].pose != out) CopySlots(results[last].pose, 0, pass.extent, out);
  if (animated < extent.slots) CopySlots(assets.rest.data(), animated, extent, out);
  return std::min(moved, extent.slots);
}

std::vector<double> RecipeRunner::Profile(const PoseAssets& assets, const Recipe& recipe,
                                          NanoClock clock) {
  constexpr int kRounds = 5;
  constexpr int kRepeats = 32;
  const int slots = assets.lod_slots[recipe.lod];
  const int moved = std::min(Survey(assets, recipe.ops), slots);
  const Pass pass{assets, recipe, CurrentKernels(), {slots, assets.components(), moved}, 0};
  std::vector<LocalPose> poses(recipe.ops.size(), assets.rest);
  std::vector<double> costs(recipe.ops.size());
  for (size_t i = 0; i < recipe.ops.size(); ++i) {
    const bool needed = std::exchange(results_[i].readers, 0) > 0;
    if (!needed && recipe.ops[i].kind() != OpKind::kSample) continue;
    int64_t fastest = std::numeric_limits<int64_t>::max();
    for (int round = 0; round < kRounds; ++round) {
      const int64_t start = clock();
      for (int n = 0; n < kRepeats; ++n) results_[i].pose = Execute(pass, i, true, poses[i].data());
      fastest = std::min(fastest, clock() - start);
    }
    costs[i] = static_cast<double>(fastest) / kRepeats;
  }
  return costs;
}

const PoseBlock* RecipeRunner::ExecuteRare(const Pass& pass, size_t index, PoseBlock* out) {
  const auto& [assets, recipe, kernels, extent, shift] = pass;
  const Op& op = recipe.ops[index];
  if (op.kind() == OpKind::kCapture) return recipe.captures[op.subject()]->pose.data();
  if (op.inputs() == 0) return assets.rest.data();
  const PoseBlock* a = results_[op.a()].pose;
  if (op.kind() == OpKind::kOffset) {
    kernels.offset(a, recipe.captures[op.subject()]->pose.data(), op.weight(), extent, out);
    return out;
  }
  CopySlots(a, 0, extent, out);
  PoseEditor editor(assets.layout, assets.rest.data(), extent, out);
  assets.controls[op.subject()]->Apply(ArgumentsOf(recipe.ops, index), editor);
  return out;
}

}  // namespace posewire
