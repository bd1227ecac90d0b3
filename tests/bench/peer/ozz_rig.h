// A workload's skeleton, clips and mask as ozz's runtime objects, made from the same keys.
#pragma once

#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/containers/vector.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/memory/unique_ptr.h>

#include <array>
#include <vector>

#include "client/bench/workload.h"
#include "core/compiler/rig/rig.h"

namespace posewire::bench {

struct OzzRig {
  // Clips go through ozz's key reduction at its default tolerance, and get its seek frames. Throws
  // if ozz refuses them.
  OzzRig(const Rig& rig, const Workload& workload);

  size_t ClipBytes() const;

  ozz::unique_ptr<ozz::animation::Skeleton> skeleton;
  std::vector<int> joints;  // By bone of the rig.
  std::array<ozz::unique_ptr<ozz::animation::Animation>, 5> clips;
  // By joint: the masked layer's weight, and what that leaves to the locomotion.
  ozz::vector<ozz::math::SimdFloat4> layer_weights;
  ozz::vector<ozz::math::SimdFloat4> base_weights;
};

}  // namespace posewire::bench
