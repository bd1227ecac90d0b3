#include "core/runtime/pose/recipe_runner.h"

#include <algorithm>

#include "core/runtime/pose/capture.h"
#include "core/runtime/pose/simd.h"

namespace posewire {
namespace {

// Whether the operation can be a layer above the lowest. Model-space rotations cannot: they read
// whole chains of both inputs.
[[gnu::always_inline]] inline bool IsLayer(const PoseAssets& assets, const Op& op) {
  return op.kind() == OpKind::kBlend || op.kind() == OpKind::kAdd ||
         (op.kind() == OpKind::kMask && assets.masks[op.subject()].chain.empty());
}

[[gnu::always_inline]] inline void SetJoin(const PoseAssets& assets, const Op& op, Layer& layer) {
  if (op.kind() == OpKind::kBlend) {
    layer.SetJoin(Layer::Join::kBlend, op.weight());
  } else if (op.kind() == OpKind::kMask) {
    layer.SetJoin(Layer::Join::kMask, op.weight());
    layer.mask = &assets.masks[op.subject()];
  } else {
    layer.SetJoin(Layer::Join::kAdd, op.weight());
  }
}

}  // namespace

inline std::span<const Layer> RecipeRunner::StackOfClips(const PoseAssets& assets,
                                                         std::span<const Op> ops, Time shift,
                                                         int& moved_slots) {
  const Op* op = &ops.back();
  for (Layer* layer = &layers_.back();; --layer) {
    const bool lowest = op->kind() == OpKind::kSample;
    if (!lowest && (layer == layers_.data() || !IsLayer(assets, *op))) return {};
    const Op& sample = lowest ? *op : ops[op->b()];
    if (sample.kind() != OpKind::kSample) return {};
    const PackedClip& clip = assets.clips[sample.subject()];
    layer->ReadFrom(assets, clip, SampleTime(sample, clip, shift));
    moved_slots = std::max(moved_slots, clip.moved_slots);
    if (lowest) return {layer, layers_.data() + kMaxLayers};
    SetJoin(assets, *op, *layer);
    op = &ops[op->a()];
  }
}

int RecipeRunner::Run(const PoseAssets& assets, const Recipe& recipe, PoseExtent extent,
                      PoseBlock* out, Time shift) {
  const int animated =
      std::min(std::max(extent.slots, assets.control_slots), assets.lod_slots[recipe.lod]);
  int moved = extent.moved_slots;
  const std::span<const Layer> stack = StackOfClips(assets, recipe.ops, shift, moved);
  if (stack.empty()) moved = std::max(moved, Plan(assets, recipe.ops));
  const PoseExtent computed{animated, extent.components, std::min(moved, animated)};
  if (stack.empty()) {
    Execute({assets, recipe, CurrentKernels(), computed, shift}, out);
  } else {
    CurrentKernels().mix(stack, computed, out);
  }
  if (animated < extent.slots) CopySlots(assets.rest.data(), animated, extent, out);
  return std::min(moved, extent.slots);
}

// Where a stack ends changes the rounding, so it depends on nothing but the recipe.
int RecipeRunner::Plan(const PoseAssets& assets, std::span<const Op> ops) {
  results_.assign(ops.size(), {});
  results_.back() = {.readers = 1, .is_stored = true};
  const auto need = [this](PoseId input, bool stored) {
    ++results_[input].readers;
    results_[input].is_stored |= stored;
  };
  int moved_slots = 0;
  for (size_t i = ops.size(); i-- > 0;) {
    const Op& op = ops[i];
    Result& result = results_[i];
    if (result.readers == 0) continue;
    if (op.kind() == OpKind::kSample) {
      moved_slots = std::max(moved_slots, assets.clips[op.subject()].moved_slots);
    } else if (IsLayer(assets, op)) {
      result.is_stored |= result.readers > 1 || result.layers_above == kMaxLayers - 1;
      results_[op.a()].layers_above = result.is_stored ? 1 : result.layers_above + 1;
      need(op.a(), false);
      need(op.b(), ops[op.b()].kind() != OpKind::kSample);
    } else {
      result.is_stored = true;
      if (op.inputs() > 0) need(op.a(), true);
      if (op.inputs() > 1) need(op.b(), true);
      if (op.kind() == OpKind::kControl) {
        moved_slots = std::max(moved_slots, assets.control_moved_slots);
      } else if (op.kind() == OpKind::kCapture || op.kind() == OpKind::kOffset) {
        moved_slots = assets.layout.size();  // It may come from another graph.
      }
    }
  }
  return moved_slots;
}

void RecipeRunner::Execute(const Pass& pass, PoseBlock* out) {
  if (buffer_blocks_ < pass.assets.rest.size()) {
    buffers_.clear();
    free_buffers_.clear();
    buffer_blocks_ = pass.assets.rest.size();
  }
  const std::span<const Op> ops = pass.recipe.ops;
  for (size_t i = 0; i < ops.size(); ++i) {
    if (!results_[i].is_stored) continue;
    const Op& op = ops[i];
    PoseBlock* const place = i + 1 == ops.size() ? out : nullptr;
    if (op.kind() == OpKind::kSample || IsLayer(pass.assets, op)) {
      MixStack(pass, i, place);
    } else if (op.inputs() == 2) {
      MixInModelSpace(pass, i, place);
    } else if (op.inputs() == 1) {
      Adjust(pass, i, place);
    } else {
      results_[i].pose = op.kind() == OpKind::kCapture
                             ? pass.recipe.captures[op.subject()]->pose.data()
                             : pass.assets.rest.data();
    }
  }
  CopySlots(results_.back().pose, 0, pass.extent, out);
}

void RecipeRunner::MixStack(const Pass& pass, size_t top, PoseBlock* out) {
  Layer* layer = &layers_.back();
  auto index = static_cast<PoseId>(top);
  for (; pass.recipe.ops[index].inputs() == 2 && (index == top || !results_[index].is_stored);
       --layer) {
    const Op& op = pass.recipe.ops[index];
    Read(pass, op.b(), *layer);
    SetJoin(pass.assets, op, *layer);
    index = op.a();
  }
  Read(pass, index, *layer);
  pass.kernels.mix({layer, layers_.data() + kMaxLayers}, pass.extent, PlaceResult(top, out));
}

void RecipeRunner::MixInModelSpace(const Pass& pass, size_t index, PoseBlock* out) {
  const Op& op = pass.recipe.ops[index];
  const PoseBlock* const a = results_[op.a()].pose;
  const PoseBlock* const b = results_[op.b()].pose;
  layers_[0].ReadFrom(pass.assets, a);
  layers_[1].ReadFrom(pass.assets, b);
  SetJoin(pass.assets, op, layers_[1]);
  layers_[1].turned_blocks = 0;
  out = PlaceResult(index, out);
  pass.kernels.mix(std::span(layers_).first(2), pass.extent, out);
  const auto turn = op.kind() == OpKind::kMask ? BlendInModelSpace : AddInModelSpace;
  turn(pass.assets.masks[op.subject()], {a, b, out, pass.assets.rest.data(), pass.extent},
       op.weight(), chain_);
  Release(op.a());
  Release(op.b());
}

void RecipeRunner::Adjust(const Pass& pass, size_t index, PoseBlock* out) {
  const auto& [assets, recipe, kernels, extent, shift] = pass;
  const Op& op = recipe.ops[index];
  const PoseBlock* const a = results_[op.a()].pose;
  // Its buffer is then the next to be taken, and changed without a copy.
  Release(op.a());
  out = PlaceResult(index, out);
  if (op.kind() == OpKind::kOffset) {
    kernels.offset(a, recipe.captures[op.subject()]->pose.data(), op.weight(), extent, out);
    return;
  }
  CopySlots(a, 0, extent, out);
  PoseEditor editor(assets.layout, assets.rest.data(), extent, out);
  assets.controls[op.subject()]->Apply(ArgumentsOf(recipe.ops, index), editor);
}

// The kernel may write over its inputs, so they are released at once.
void RecipeRunner::Read(const Pass& pass, PoseId input, Layer& layer) {
  if (const PoseBlock* pose = results_[input].pose) {
    layer.ReadFrom(pass.assets, pose);
    Release(input);
    return;
  }
  const Op& sample = pass.recipe.ops[input];
  const PackedClip& clip = pass.assets.clips[sample.subject()];
  layer.ReadFrom(pass.assets, clip, SampleTime(sample, clip, pass.shift));
}

PoseBlock* RecipeRunner::PlaceResult(size_t index, PoseBlock* out) {
  Result& result = results_[index];
  if (out == nullptr) {
    if (free_buffers_.empty())
      free_buffers_.push_back(buffers_.emplace_back(buffer_blocks_).data());
    out = result.buffer = free_buffers_.back();
    free_buffers_.pop_back();
  }
  result.pose = out;
  return out;
}

void RecipeRunner::Release(PoseId input) {
  Result& result = results_[input];
  if (--result.readers == 0 && result.buffer != nullptr) free_buffers_.push_back(result.buffer);
}

}  // namespace posewire
