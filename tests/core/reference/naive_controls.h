// The skeletal controls other than IK. Each takes a pose that is not empty.
#pragma once

#include <optional>

#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

Pose GradualScale(const v1::Rig& rig, Pose pose, const v1::GradualScaleJointsNode& node,
                  double maximum_depth, double alpha);

// `target` is in model space. Empty if it is nearly behind, above or below the bone.
Pose LookAt(const v1::Rig& rig, Pose pose, const v1::LookAtNode& node, const Vec3& target,
            double max_degrees, double alpha);

struct BoneChange {
  Vec3 translation;
  Vec3 degrees;
  Vec3 scale;
};

// `axes` turns the change's axes into the model's. Without it they are the parent's. Empty if
// the parent is sheared, since it then has no axes at right angles to move along or turn about.
Pose TransformBone(const v1::Rig& rig, Pose pose, int bone, const BoneChange& change,
                   const std::optional<Quat>& axes, double alpha);

}  // namespace posewire::naive
