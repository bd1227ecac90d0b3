// A clip in the form that the pose kernels read. Sampling needs no state, so any time costs the
// same.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/runtime/clip/bone_layout.h"
#include "core/runtime/clip/timeline.h"
#include "core/runtime/fields.h"
#include "core/runtime/math/root_motion.h"

namespace posewire {

enum class KeyFormat : uint8_t {
  kConstant,  // No keys.
  kNarrow,    // 16-bit keys.
  kWide,      // Float keys, for a clip that 16 bits would not keep accurate.
};

// Where a narrow rotation key lies in a group that has `count` moving bones. Components go in
// pairs, which odd frames swap: taking each half of a 32-bit lane from another of two neighbouring
// frames then gives both keys of one component, and a single instruction interpolates them.
constexpr int NarrowRotationIndex(size_t frame, int count, int bone, int component) {
  return component / 2 * 2 * count + 2 * bone + (component + static_cast<int>(frame % 2)) % 2;
}

// The rotations, positions or scales of one block of bones. Only the bones that move have keys:
// one array for each component, but for narrow rotations.
struct KeyGroup {
  KeyFormat format = KeyFormat::kConstant;
  uint8_t count = 0;    // Of the bones that move.
  uint16_t moving = 0;  // A bit for each of those.
  uint32_t keys = 0;    // Bytes from the start of a frame.
  // These index PoseAssets::clip_constants. The first is a row for each component, with the values
  // of the still bones. The second, for narrow positions and scales, starts an array of middles and
  // one of steps for each component.
  uint32_t constants = 0;
  uint32_t grids = 0;

  POSEWIRE_FIELDS(format, count, moving, keys, constants, grids)
};

// After a clip's last key, so that a whole vector can be read from any of them.
inline constexpr size_t kKeyPadding = sizeof(BlockFloats);

// A block's rotations, positions, scales and own scales. A clip's own scales are all 1.
using PackedBlock = std::array<KeyGroup, 4>;

// A clip's rotations have about this length, as narrow keys do once they are interpolated. Constant
// ones have it exactly.
inline constexpr float kRotationLength = 0x1p30F;

// How much arithmetic a pose's scales need, from least to most.
enum class ScaleKind : uint8_t {
  kNone,
  kUniform,  // Or uneven only on leaves, where it shears nothing, and mirrored there only across X.
  kGeneral,
};

ScaleKind ScaleKindOf(const Vec3& scale, bool is_leaf);

// The most that one bone's local transform ever moves and scales.
struct BoneExtent {
  double offset = 0;
  double scale = 0;

  POSEWIRE_FIELDS(offset, scale)
};

// Between frames, positions and scales are linear and rotations are normalised linear; each frame's
// rotations lie on the same side as the last's.
struct PackedClip {
  const std::byte* Frame(uint32_t frame) const {
    return keys.data() + static_cast<size_t>(frame) * frame_bytes;
  }

  // The travel while the clip plays from `time` for `advance`, which may be negative, in the frame
  // that it starts from. Needs `ground`.
  RootMotion RootMotionOver(Time time, Time advance, bool loop) const;

  // Any time as one of the loop's, which runs from `loop_start` to just before `length`.
  Time InLoop(Time time) const {
    return length > 0 ? loop_start + Wrapped(time - loop_start, length - loop_start) : 0;
  }

  size_t MemoryBytes() const;

  Time length = 0;
  Time loop_start = 0;
  Timeline timeline;
  uint32_t frame_bytes = 0;
  std::vector<std::byte> keys;
  std::vector<PackedBlock> blocks;
  std::vector<RootMotion>
      ground;  // By frame, as AnimationFrame::ground; empty without root motion.

  // From this slot on, positions are those of the rest pose, or 0 in an additive clip.
  int moved_slots = 0;
  // From this block on, an additive clip turns nothing.
  int turned_blocks = 0;

  bool additive = false;
  ScaleKind scale_kind = ScaleKind::kNone;
  bool changes_scale = false;  // Whether any bone ever departs from its rest scale.

  POSEWIRE_FIELDS(length, loop_start, timeline, frame_bytes, keys, blocks, ground, moved_slots,
                  turned_blocks, additive, scale_kind, changes_scale)
};

}  // namespace posewire
