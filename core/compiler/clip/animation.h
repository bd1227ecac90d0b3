// What a graph makes of a source clip before it is packed: the clip itself, or its difference from
// a reference. root_motion.h takes its travel out.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/compiler/clip/source_clip.h"
#include "core/runtime/math/root_motion.h"

namespace posewire {

struct AnimationFrame {
  std::vector<Transform> pose;  // Local, in the skeleton's order.
  // With root motion: the bone's ground position, and its change of heading since time 0.
  RootMotion ground;
};

// An exact function of time. It refers to the skeleton and clips that it was made from.
struct Animation {
  Time length = 0;
  Time loop_start = 0;       // As SourceClip::LoopStart().
  std::vector<Time> breaks;  // As SourceClip::Breaks().
  std::function<AnimationFrame(Time)> sample;
  bool travels = false;   // Whether frames have a `ground`.
  bool additive = false;  // Whether frames are differences.
};

Animation WholeAnimation(const Skeleton& skeleton, const SourceClip& clip);

// The difference of each bone from `reference`: at `frame`, or else stretched to the same loop.
Animation Difference(Animation animation, Animation reference, std::optional<Time> frame);

// One still difference between two poses, with rotations taken in model space.
Animation ModelSpaceDifference(const Skeleton& skeleton, const std::vector<Transform>& pose,
                               const std::vector<Transform>& reference);

// Undoes Difference() on one bone.
Transform WithDifference(const Transform& base, const Transform& difference);

}  // namespace posewire
