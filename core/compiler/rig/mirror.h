// Mirror images of clips.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/compiler/clip/source_clip.h"
#include "core/runtime/base/name_table.h"

namespace posewire {

// Reflects motion in the plane between a skeleton's two sides. Each bone takes its opposite's
// change from the rest pose, so the two may have any axes.
class Mirror {
 public:
  // Bones are paired by their roles, or else their names. Fails unless the rest pose is symmetric.
  // The skeleton must outlive the result.
  static absl::StatusOr<Mirror> Of(const Skeleton& skeleton, const NameTable& bones);

  // The bone on the other side; the bone itself if there is none.
  int Opposite(int bone) const { return opposites_[bone] == kNoBone ? bone : opposites_[bone]; }

  // Keeps the times and interpolation of all keys. Curves change sides by their names.
  SourceClip Reflect(const SourceClip& clip) const;

 private:
  explicit Mirror(const Skeleton& skeleton)
      : skeleton_(&skeleton), rest_(ModelMatrices(skeleton, skeleton.rest)) {}

  // A direction in the rest frame of one bone, reflected, in that of another. Lengths are kept.
  Vec3 Carry(const Vec3& direction, int from, int to) const;
  void ReflectKeys(Track& track) const;

  const Skeleton* skeleton_;
  std::vector<Affine> rest_;
  // A bone in the middle is its own opposite. One that a single side has, such as a sword, has
  // none.
  std::vector<int> opposites_;
  Vec3 reflection_{-1, 1, 1};
};

}  // namespace posewire
