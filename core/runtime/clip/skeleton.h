// The bone hierarchy.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/math/transform.h"

namespace posewire {

inline constexpr int kNoBone = -1;

// Every bone comes after its parent.
struct Skeleton {
  std::vector<int> parents;     // kNoBone for a root.
  std::vector<Transform> rest;  // Relative to the parent.

  int size() const { return static_cast<int>(parents.size()); }
};

// A bone's model-space matrix in the local pose `pose`; the identity for kNoBone.
Affine ModelMatrix(const Skeleton& skeleton, std::span<const Transform> pose, int bone);

// The same for every bone.
std::vector<Affine> ModelMatrices(const Skeleton& skeleton, std::span<const Transform> pose);

// A bone's model-space rotation, with any mirror taken out across X.
Quat ModelOrientation(const Skeleton& skeleton, std::span<const Transform> pose, int bone);

// Each bone's rotation times those of its ancestors.
std::vector<Quat> ModelRotations(const Skeleton& skeleton, std::span<const Transform> pose);

// Each bone's depth below `top`, which has 0; -1 for those outside its branch.
std::vector<int> DepthsBelow(const Skeleton& skeleton, int top);

// By bone: whether it has no children.
std::vector<bool> FindLeaves(const Skeleton& skeleton);

// Marks the ancestors of every marked bone.
void MarkAncestors(const Skeleton& skeleton, std::vector<bool>& marks);

// The share by which a scale may miss its expected value, or being uniform, and still count as
// exactly that. Exporters leave such noise, and a rig without real scale takes a faster path.
double ScaleNoise(const Skeleton& skeleton);
Vec3 WithoutNoise(const Vec3& scale, const Vec3& expected, double noise);

}  // namespace posewire
