// Two-bone IK by numerical search, rather than by the law of cosines.
#pragma once

#include <optional>

#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

// `pose` is not empty, and the points are in model space. The result is empty if the limb is
// animated nearly straight or folded, or if the target is near the line through the pole or nearly
// opposite the end bone.
Pose TwoBoneIk(const v1::Rig& rig, const Pose& pose, const v1::TwoBoneIkNode& node,
               const Vec3& target, const std::optional<Vec3>& pole, double alpha);

}  // namespace posewire::naive
