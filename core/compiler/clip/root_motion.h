// Takes a clip's travel out of its pose.
#pragma once

#include <optional>

#include "core/compiler/clip/animation.h"

namespace posewire {

struct RootMotionSpec {
  int bone = 0;
  bool turn = true;       // Whether the change of heading is taken out too.
  bool vertical = false;  // Likewise the change of height.
  // If set, the clip is first moved until `bone` starts over its rest position, and turned until
  // this bone starts with its rest heading.
  std::optional<int> aligned_by;
};

// Gives the frames a `ground`. The bone's branch stays where it started, and so does every other
// that travels along with it.
Animation WithoutTravel(const Skeleton& skeleton, Animation animation, const RootMotionSpec& spec);

}  // namespace posewire
