// The vector kernels, compiled once per instruction set. They use only operations that IEEE 754
// rounds exactly, in one order, so every set gives the same bits.
#pragma once

#include <array>
#include <span>

#include "core/runtime/fields.h"
#include "core/runtime/pose/hitbox_bounds.h"
#include "core/runtime/pose/layer.h"
#include "core/runtime/pose/prefetch.h"

namespace posewire {

// The floats written for each bone.
enum class BoneFormat : uint8_t {
  kRigid,      // Position, rotation.
  kTransform,  // Position, rotation, scale.
  kLocal,      // Position, rotation, scale, own scale; for local space only.
  kMatrix,     // X, Y and Z axes, position.
  kWhole,      // kTransform, then the X, Y and Z axes.
};

constexpr int FloatsPerBone(BoneFormat format) {
  constexpr std::array kFloats = {7, 10, 13, 12, 19};
  return kFloats[static_cast<int>(format)];
}

// Where a character stands.
struct Placement {
  std::array<float, 3> position{};
  std::array<float, 4> rotation{0, 0, 0, 1};

  POSEWIRE_FIELDS(position, rotation)
};

// One character of an OutputJob.
struct OutputLane {
  const PoseBlock* pose = nullptr;
  Placement placement;
  std::byte* out = nullptr;  // Need not be aligned.
};

// The most characters that any instruction set takes at once.
inline constexpr int kMaxLanes = 16;

// Turns a few characters' local poses into output.
struct OutputJob {
  std::span<const OutputLane> lanes;  // From 1 to Kernels::lanes.
  const PoseAssets* assets = nullptr;
  PoseExtent extent;
  bool local = false;          // Otherwise bones compose under their parents and the placement.
  std::span<const int> bones;  // The skeleton's, to write in this order; all within the extent.
  BoneFormat format = BoneFormat::kTransform;
  BlockFloats* scratch = nullptr;  // OutputScratchSize() of them.
};

// Vectors of scratch space that a bone takes, at most.
inline constexpr int kOutputBoneVectors = 23;

inline size_t OutputScratchSize(PoseExtent extent) {
  return static_cast<size_t>(extent.blocks() * kBlockBones + 1) * kOutputBoneVectors;
}

// By bone: the length of its position, and the largest magnitude in each of its scales.
struct BlockSizes {
  BlockFloats offset;
  BlockFloats scale;
  BlockFloats own_scale;
};

// `out` may be one of the inputs.
struct Kernels {
  int lanes;  // Characters that `output` takes at once.
  // Joins from 1 to kMaxLayers poses, each to the result of those before it.
  void (*mix)(std::span<const Layer> layers, const PoseExtent& extent, PoseBlock* out);
  // `offset` is as Capture describes. It may move any position, so the extent must have them all.
  void (*offset)(const PoseBlock* a, const PoseBlock* offset, float weight,
                 const PoseExtent& extent, PoseBlock* out);
  void (*output)(const OutputJob& job);
  // Makes NaN 0, clamps every other number to `largest` either way, and measures the result.
  void (*bound)(PoseBlock& pose, float largest, BlockSizes& sizes);
  // A bit for each hitbox of the block that starts at `first`, clear only if it is off the path.
  uint32_t (*near_hitboxes)(const HitboxBounds& bounds, size_t first, const HitboxBones& bones,
                            const HitPath& path);
  void (*copy_non_temporal)(std::span<const std::byte> from, std::byte* to);
};

struct KernelSet {
  const char* name;
  const Kernels* kernels;
};

// The sets that this CPU runs, fastest first.
std::vector<KernelSet> SupportedKernelSets();

}  // namespace posewire
