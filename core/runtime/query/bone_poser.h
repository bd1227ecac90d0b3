// Poses one character at an instant, for the queries that read bones one by one.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "core/runtime/geometry/corridor.h"
#include "core/runtime/history/history.h"
#include "core/runtime/pose/poser.h"

namespace posewire {

enum class Space : uint8_t { kModel, kLocal, kWorld };

// A character at an instant.
struct CharacterInstant {
  // Of a character that is in the instant's frame.
  CharacterInstant(const Instant& at, const CharacterFrame& present);

  const CompiledGraph& graph() const { return instant.frame->GraphOf(*character_frame); }

  // Where it stands in the world.
  Transform Place() const;
  // The names of the windows that it has open, each once. Both ends of a window count.
  void FindOpenWindows(std::vector<const std::string*>& names) const;

  Instant instant;
  const CharacterFrame* character_frame;
  // Null if the earlier tick holds: across a teleport, a spawn, a despawn or a change of rig.
  const CharacterFrame* next = nullptr;
};

// Fails if the character was not there.
Result<CharacterInstant> FindCharacter(const Instant& instant, uint64_t character);

// Where a character stands, `fraction` of the way through the tick that made its frame. `before` is
// the frame before that, or null.
Transform PlaceInsideTick(const Frame* before, const CharacterFrame& character_frame,
                          double fraction);

struct BonePose {
  Transform transform;
  Vec3 own_scale = kUnitScale;  // In local space; elsewhere it is part of the scale.
  Affine matrix;                // Exact under shear.
};

// Holds only scratch space. Results last until the next call.
class BonePoser {
 public:
  // `bones` are the rig's indices; the functions below take places in that list.
  void Pose(const CharacterInstant& character, std::span<const int> bones, Space space);

  BonePose Bone(size_t index) const;

  // A corridor of the world, for MayTouch().
  Corridor ToPosedSpace(const Corridor& corridor) const;

  // Whether a ball about the bone, of `radius` in its own units, may touch the corridor. Far
  // cheaper than Bone(). For world space.
  bool MayTouch(size_t index, double radius, const Corridor& posed_corridor) const {
    // A blended bone stretches no more than it does at one of its two ticks.
    const float* const a = &first_.floats[index * bone_floats_];
    const float* const b = fraction_ == 0 ? a : &next_.floats[index * bone_floats_];
    const float stretch = std::max(LongestAxis(a), LongestAxis(b));
    return posed_corridor.MayTouch(Lerp(Vec3{a[0], a[1], a[2]}, Vec3{b[0], b[1], b[2]}, fraction_),
                                   radius * stretch * reach_factor_);
  }

  // A bone's matrix in the world, `fraction` of the way through the tick that made `frame`, with
  // clips sampled at that very time. `before` is the frame before it, or null.
  Affine BoneInsideTick(const Frame* before, const Frame& frame,
                        const CharacterFrame& character_frame, int bone, double fraction);

  Poser& poser() { return poser_; }

  size_t MemoryBytes() const { return poser_.MemoryBytes(); }

 private:
  // The bones at a whole tick.
  struct WholeTick {
    std::vector<float> floats;
    Vec3 origin;  // Added in double precision, so that hits stay exact far from the world's.
  };

  // Of a bone in any of the formats that have a scale.
  static float LongestAxis(const float* f) {
    return std::max({std::abs(f[7]), std::abs(f[8]), std::abs(f[9])});
  }

  // Between the two ticks, in the space that they were posed in.
  BonePose BlendedBone(size_t index) const;
  // Makes room in `out`, and returns the task that fills it.
  PoseTask TaskFor(const Frame& frame, const CharacterFrame& character_frame, size_t bones,
                   Space space, WholeTick& out) const;

  Poser poser_;
  // kLocal, kWhole for bones that may be sheared, and otherwise kTransform.
  BoneFormat format_ = BoneFormat::kTransform;
  size_t bone_floats_ = 0;  // Of that format; every hitbox test needs it.
  double fraction_ = 0;     // Of the way to `next_`, which is stale at 0.
  // Between ticks, for world space: where the character stands. Its bones are in model space.
  std::optional<Transform> placement_;
  Affine placement_matrix_;
  double reach_factor_ = 1;  // On the longest of a bone's axes, to bound how far it stretches.
  WholeTick first_;
  WholeTick next_;
};

}  // namespace posewire
