#include "core/runtime/clip/skeleton.h"

#include <algorithm>

#include "core/runtime/math/orientation.h"

namespace posewire {

Affine ModelMatrix(const Skeleton& skeleton, std::span<const Transform> pose, int bone) {
  Affine matrix;
  for (; bone != kNoBone; bone = skeleton.parents[bone]) matrix = ToAffine(pose[bone]) * matrix;
  return matrix;
}

std::vector<Affine> ModelMatrices(const Skeleton& skeleton, std::span<const Transform> pose) {
  std::vector<Affine> matrices(skeleton.size());
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    const int parent = skeleton.parents[bone];
    matrices[bone] = (parent == kNoBone ? Affine{} : matrices[parent]) * ToAffine(pose[bone]);
  }
  return matrices;
}

Quat ModelOrientation(const Skeleton& skeleton, std::span<const Transform> pose, int bone) {
  Orientation orientation;
  for (; bone != kNoBone; bone = skeleton.parents[bone]) {
    orientation = OrientationOf(pose[bone]) * orientation;
  }
  return orientation.rotation;
}

std::vector<Quat> ModelRotations(const Skeleton& skeleton, std::span<const Transform> pose) {
  std::vector<Quat> rotations(skeleton.size());
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    const int parent = skeleton.parents[bone];
    const Quat above =
        parent == kNoBone ? Quat{} : InheritedRotation(rotations[parent], pose[parent].scale);
    rotations[bone] = above * pose[bone].rotation;
  }
  return rotations;
}

std::vector<int> DepthsBelow(const Skeleton& skeleton, int top) {
  std::vector<int> depths(skeleton.size(), -1);
  depths[top] = 0;
  for (int bone = top + 1; bone < skeleton.size(); ++bone) {
    const int parent = skeleton.parents[bone];
    if (parent != kNoBone && depths[parent] >= 0) depths[bone] = depths[parent] + 1;
  }
  return depths;
}

std::vector<bool> FindLeaves(const Skeleton& skeleton) {
  std::vector<bool> leaves(skeleton.size(), true);
  for (const int parent : skeleton.parents) {
    if (parent != kNoBone) leaves[parent] = false;
  }
  return leaves;
}

void MarkAncestors(const Skeleton& skeleton, std::vector<bool>& marks) {
  for (int bone = skeleton.size() - 1; bone >= 0; --bone) {
    if (marks[bone] && skeleton.parents[bone] != kNoBone) marks[skeleton.parents[bone]] = true;
  }
}

double ScaleNoise(const Skeleton& skeleton) {
  std::vector<int> chain_lengths;
  chain_lengths.reserve(skeleton.size());
  for (const int parent : skeleton.parents) {
    chain_lengths.push_back(parent == kNoBone ? 1 : chain_lengths[parent] + 1);
  }
  // Over the longest chain, dropped noise stays under half of the 0.05% that a clip may be off by.
  return std::min(2e-5, 3e-4 / *std::max_element(chain_lengths.begin(), chain_lengths.end()));
}

Vec3 WithoutNoise(const Vec3& scale, const Vec3& expected, double noise) {
  if (LargestMagnitude(scale - expected) <= noise * LargestMagnitude(expected)) return expected;
  const double mean = (scale.x + scale.y + scale.z) / 3;
  const Vec3 uniform{mean, mean, mean};
  return LargestMagnitude(scale - uniform) <= noise * std::abs(mean) ? uniform : scale;
}

}  // namespace posewire
