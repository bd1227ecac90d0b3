// Plays the clips of any skeleton on another that rests in a like pose.
#pragma once

#include <vector>

#include "client/humanoid/armature.h"

namespace posewire {

// Each paired bone takes its partner's change from the rest pose, in model space. Movement is
// scaled by the skeletons' sizes.
class CreatureRetargeter {
 public:
  // `partners` gives, for each of the target's bones, the source's or kNoBone. The armatures must
  // outlive this.
  CreatureRetargeter(const Armature& source, const Armature& target, std::vector<int> partners);

  // Degrees between the directions of paired bones at rest, as a mean by length.
  double rest_difference() const { return rest_difference_; }

  // The target's size over the source's.
  double scale() const { return scale_; }

  // Replaces the tracks of one of the source's clips with tracks for the target.
  void Retarget(v1::Clip& clip) const;

 private:
  LocalTransforms CopyPose(const LocalTransforms& source) const;

  const Armature& source_;
  const Armature& target_;
  std::vector<int> partners_;
  // For each of the target's bones, the nearest paired one above it, or kNoBone.
  std::vector<int> paired_above_;
  std::vector<Vec3> source_rest_;
  std::vector<Vec3> target_rest_;
  std::vector<Quat> source_rotations_;
  std::vector<Quat> target_rotations_;
  double scale_ = 1;
  double rest_difference_ = 0;
};

}  // namespace posewire
