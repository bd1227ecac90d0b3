// Poses one character at an instant, for the queries that read bones one by one.
#pragma once

#include <span>
#include <vector>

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
  // `bones` are the rig's indices.
  std::span<const BonePose> Pose(const Subject& subject, std::span<const int> bones,
                                 v1::Space space);

  // A bone's matrix in the world, `fraction` of the way through the tick that made `frame`, with
  // clips sampled at that very time. `before` is the frame before it, or null.
  Affine BoneInsideTick(const Frame* before, const Frame& frame, const Appearance& appearance,
                        int bone, double fraction);

  // The slots of those bones.
  std::span<const int> SlotsOf(const CompiledGraph& graph, std::span<const int> bones);

  Poser& poser() { return poser_; }

 private:
  void PoseWholeTick(const Frame& frame, const Appearance& appearance, std::span<const int> bones,
                     v1::Space space, std::vector<BonePose>& poses);

  Poser poser_;
  std::vector<int> slots_;
  std::vector<float> floats_;
  std::vector<BonePose> poses_;
  std::vector<BonePose> next_poses_;
};

}  // namespace posewire
