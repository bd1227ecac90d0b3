// The keys of clips and curves, sampled straight from their messages.
#pragma once

#include <string>

#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

const v1::Clip& FindClip(const v1::Rig& rig, const std::string& name);

// The earliest of all its tracks, in seconds.
double FirstKeyTime(const v1::Clip& clip);

// As the glTF specification defines it, from the rig's own keys.
Pose Sample(const v1::Rig& rig, const v1::Clip& clip, double seconds);

double CurveAt(const v1::Curve& curve, double time);

}  // namespace posewire::naive
