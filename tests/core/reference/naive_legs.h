// The controls that place feet and redirect travel. Each takes a pose that is not empty.
#pragma once

#include <vector>

#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

// In model space.
struct Ground {
  double height = 0;
  Vec3 normal;
};

// The node has one foot, and leaves its limits at their defaults.
Pose FootPlacement(const v1::Rig& rig, const Pose& pose, const v1::FootPlacementNode& node,
                   const Ground& ground, double alpha);

// Likewise the limits. Empty if the turn is nearly half of a whole one.
Pose OrientationWarping(const v1::Rig& rig, Pose pose, const v1::OrientationWarpingNode& node,
                        double degrees, double alpha);

Pose StrideWarping(const v1::Rig& rig, Pose pose, const v1::StrideWarpingNode& node, double speed,
                   double alpha);

}  // namespace posewire::naive
