// Pose operations written straight from the rules, in doubles and with no thought of speed.
#pragma once

#include <string>
#include <vector>

#include "core/math/transform.h"
#include "posewire/v1/node.pb.h"
#include "posewire/v1/rig.pb.h"

namespace posewire::naive {

struct Bone {
  Transform local;
  Vec3 own_scale = kUnitScale;
};

// In the rig's order. It is empty where the rules leave the result open, or where rounding decides
// it, as between opposite rotations. Any operation on an empty pose gives an empty one.
using Pose = std::vector<Bone>;

const v1::Clip& FindClip(const v1::Rig& rig, const std::string& name);

// As the glTF specification defines it, from the rig's own keys.
Pose Sample(const v1::Rig& rig, const v1::Clip& clip, double seconds);

Pose Blend(const Pose& a, const Pose& b, double weight);

Pose Mask(const v1::Rig& rig, const Pose& under, const Pose& over,
          const v1::MultiBlendPerBoneNode::Mask& mask, double weight, bool mesh_space);

// What Add must add to `reference` to give `pose`.
Pose Difference(const Pose& pose, const Pose& reference);
Pose Add(const Pose& base, const Pose& difference, double weight);

Pose GradualScale(const v1::Rig& rig, Pose pose, const v1::GradualScaleJointsNode& node,
                  double maximum_depth, double alpha);

// Model-space matrices, with each bone's own scale.
std::vector<Affine> ModelMatrices(const v1::Rig& rig, const Pose& pose);

}  // namespace posewire::naive
