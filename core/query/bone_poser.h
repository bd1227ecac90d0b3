// Poses one character at an instant, for the queries that read bones one by one.
#pragma once

#include <span>
#include <vector>

#include "core/geometry/corridor.h"
#include "core/history/history.h"
#include "core/pose/poser.h"

namespace posewire {

// A character at an instant.
struct Subject {
  // Of a character that is in the instant's frame.
  Subject(const Instant& at, const Appearance& present);

  const CompiledGraph& graph() const { return instant.frame->GraphOf(*appearance); }

  Instant instant;
  const Appearance* appearance;
  // Null if the earlier tick holds: across a teleport, a spawn, a despawn or a change of rig.
  const Appearance* next = nullptr;
};

// Fails with NOT_FOUND if the character was not there.
absl::StatusOr<Subject> FindSubject(const Instant& instant, uint64_t character);

struct BonePose {
  Transform transform;
  Vec3 own_scale = kUnitScale;  // In local space; elsewhere it is part of the scale.
  Affine matrix;                // Exact under shear.
};

// Holds only scratch space. Results last until the next call.
class BonePoser {
 public:
  // `bones` are the rig's indices; the functions below take places in that list.
  void Pose(const Subject& subject, std::span<const int> bones, v1::Space space);

  BonePose Bone(size_t index) const;

  // Whether a ball about the bone, of `radius` in its own units, may touch the corridor. Far
  // cheaper than Bone(). Not for local space.
  bool MayTouch(size_t index, double radius, const Corridor& corridor) const;

  // A bone's matrix in the world, `fraction` of the way through the tick that made `frame`, with
  // clips sampled at that very time. `before` is the frame before it, or null.
  Affine BoneInsideTick(const Frame* before, const Frame& frame, const Appearance& appearance,
                        int bone, double fraction);

  Poser& poser() { return poser_; }

  size_t MemoryBytes() const { return poser_.MemoryBytes(); }

 private:
  // The bones at a whole tick.
  struct WholeTick {
    std::vector<float> floats;
    Vec3 origin;  // Added in double precision, so that hits stay exact far from the world's.
  };

  // Between the two ticks, in the space that they were posed in.
  BonePose BlendedBone(size_t index) const;
  // Makes room in `out`, and returns the task that fills it.
  PoseTask TaskFor(const Frame& frame, const Appearance& appearance, size_t bones, v1::Space space,
                   WholeTick& out) const;

  Poser poser_;
  // kLocal, kWhole for bones that may be sheared, and otherwise kTransform.
  BoneFormat format_ = BoneFormat::kTransform;
  size_t bone_floats_ = 0;  // Of that format; every hitbox test needs it.
  double fraction_ = 0;     // Of the way to `next_`, which is stale at 0.
  // Between ticks, for world space: where the character stands. Its bones are in model space.
  std::optional<Transform> placement_;
  WholeTick first_;
  WholeTick next_;
};

}  // namespace posewire
