// Reads the pose of a stage's character 1, and compares it with what is expected.
#pragma once

#include <vector>

#include "tests/core/reference/naive_pose.h"
#include "tests/support/stage.h"

namespace posewire::test {

// What a sampled clip is promised to stay within.
constexpr double kClipDegrees = 0.25;
constexpr double kClipShareOfBounds = 0.0005;

naive::Pose LocalPose(Stage& stage);
// In model space.
std::vector<Affine> Matrices(Stage& stage);

testing::AssertionResult SameLocalPose(const naive::Pose& actual, const naive::Pose& expected);
testing::AssertionResult SameMatrices(const std::vector<Affine>& actual,
                                      const std::vector<Affine>& expected);

}  // namespace posewire::test
