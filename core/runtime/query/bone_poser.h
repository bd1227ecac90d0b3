// Poses one character at an instant, for the queries that read bones one by one.
#pragma once

#include <algorithm>
#include <limits>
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
  CharacterInstant(const Instant& at, const CharacterFrame& present)
      : instant(at), character_frame(&present) {
    if (at.next == nullptr) return;
    const CharacterFrame* later = at.next->FindNear(present.id, at.frame->IndexOf(present));
    if (later != nullptr && !later->jumps.cut && graph().HasBonesOf(at.next->GraphOf(*later))) {
      next = later;
    }
  }

  const CompiledGraph& graph() const { return instant.frame->GraphOf(*character_frame); }

  // As Frame::HitboxRadius(), at any fraction of the tick: a blended bone lies between its two
  // places in model space.
  float HitboxRadius() const {
    const float radius = instant.frame->HitboxRadius(*character_frame);
    if (next == nullptr) return radius;
    // Across a swap the earlier graph's hitboxes ride the later graph's bones, and neither bound
    // covers that.
    if (&instant.next->GraphOf(*next) != &graph()) return std::numeric_limits<float>::infinity();
    return std::max(radius, instant.next->HitboxRadius(*next));
  }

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

  // The same for the bones of its hitboxes, in the world. Queries that follow one another at one
  // character and tick, as a shotgun's pellets or a blade's samples do, share the poses.
  void PoseHitboxes(const CharacterInstant& character);

  BonePose Bone(size_t index) const;

  // After PoseHitboxes(): those bones and a corridor of the world, in one space.
  HitboxBones PosedBones(size_t count) const {
    return {first_.floats.data(),
            (fraction_ == 0 ? first_ : next_).floats.data(),
            bone_floats_,
            count,
            static_cast<float>(fraction_),
            format_ == BoneFormat::kWhole};
  }
  HitPath PathOf(const Corridor& corridor) const;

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

  // Sets what depends on the instant's fraction.
  void SetFraction(const CharacterInstant& character, Space space);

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
  // Whose hitboxes' bones it holds, if anyone's.
  std::optional<std::pair<InstantKey, uint64_t>> hitboxes_of_;
  WholeTick first_;
  WholeTick next_;
};

}  // namespace posewire
