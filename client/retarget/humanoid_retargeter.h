// Plays one humanoid's clips on another.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "client/retarget/drives.h"
#include "client/retarget/planting.h"

namespace posewire {

// The target keeps its bones' lengths, and its limbs point as the source's do. Travel is scaled by
// the legs' lengths, and the legs then bend so that planted feet stay planted.
class HumanoidRetargeter {
 public:
  // `namesakes` is as for PlanDrives().
  HumanoidRetargeter(Figure source, Figure target, std::span<const int> namesakes);

  // Replaces the tracks of one of the source's clips with tracks for the target.
  void Retarget(v1::Clip& clip) const;

  // The target's legs over the source's.
  double scale() const { return target_.stance.leg_length / source_.stance.leg_length; }

 private:
  // Biped hangs the legs from the spine and the arms from the neck. Such a bone is held in its
  // place on the hips or the chest instead.
  struct Anchor {
    int bone = kNoBone;
    int holder = kNoBone;
    Vec3 offset;
  };

  struct Frame {
    LocalTransforms pose;
    std::array<AnkleFrame, 2> ankles;
  };

  void AddAnchor(int holder, int limb);
  // A point in the source's model space, in the target's.
  Vec3 Place(const Vec3& point) const;
  // Before the feet are planted.
  Frame CopyPose(const LocalTransforms& source) const;
  void MoveRoot(std::span<const Vec3> source_at, std::span<const Quat> turns,
                LocalTransforms& pose) const;
  void Plant(const std::array<Vec3, 2>& goals, Frame& frame) const;

  Figure source_;
  Figure target_;
  std::vector<Drive> drives_;
  std::vector<Anchor> anchors_;
  int source_root_;
  int target_root_;
};

}  // namespace posewire
