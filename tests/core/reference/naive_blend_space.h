// The weights of samples that are placed on a line or a plane, and the aim offset that uses them.
#pragma once

#include <vector>

#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

// A weight for each place. Places and the point have a Z of 0, and on a line a Y of 0 too.
std::vector<double> SampleWeights(std::vector<Vec3> places, Vec3 point);

// `shares` are the weights of `samples`, and `centre` is one of them.
Pose AimOffset(const v1::Rig& rig, const Pose& source, const std::vector<Pose>& samples,
               const std::vector<double>& shares, const Pose& centre, double weight);

}  // namespace posewire::naive
