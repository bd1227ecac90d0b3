// Pose operations written straight from the rules, in doubles and with no thought of speed.
#pragma once

#include <string>
#include <vector>

#include "core/runtime/math/transform.h"
#include "posewire/v1/node.pb.h"
#include "posewire/v1/rig.pb.h"

namespace posewire::naive {

struct Bone {
  Transform local;
  Vec3 own_scale = kUnitScale;
  // For a bone with root motion: its clips' mean velocities, blended as it is, at their rates and
  // at a rate of 1 or -1.
  Vec3 velocity;
  Vec3 heading;
  Vec3 driven;  // For clips at a given time, their directions in place of a velocity.
};

// In the rig's order. It is empty where the rules leave the result open, or where rounding decides
// it, as between opposite rotations. Any operation on an empty pose gives an empty one.
using Pose = std::vector<Bone>;

// -1 for a root.
int Parent(const v1::Rig& rig, int bone);
int BoneNamed(const v1::Rig& rig, const std::string& name);
Pose RestPose(const v1::Rig& rig);

// The model-space rotation, and the matrix, of the frame that a bone's local transform is given in.
Quat FrameAbove(const v1::Rig& rig, const Pose& pose, int bone);
Affine MatrixAbove(const v1::Rig& rig, const Pose& pose, int bone);
Quat ModelRotation(const v1::Rig& rig, const Pose& pose, int bone);
// With each bone's own scale.
std::vector<Affine> ModelMatrices(const v1::Rig& rig, const Pose& pose);

// Between these, which arc is the shorter depends on rounding.
bool NearlyOpposite(const Quat& a, const Quat& b);
// The axis times the angle in radians, the shorter way round.
Vec3 RotationVector(const Quat& rotation);
Quat FromRotationVector(const Vec3& vector);
// The part of `v` at right angles to a unit vector.
inline Vec3 Rejection(const Vec3& v, const Vec3& unit) { return v - unit * Dot(v, unit); }

// Whether neither is empty, and no local rotation, position or scale differs by more than this.
bool Alike(const Pose& a, const Pose& b, double degrees, double distance);

// What `solve` gives for a target, or no pose if the error that clips are allowed would change
// that much: at nearly full stretch, say, or with the target nearly at the bone.
template <typename Solver>
Pose IfWellConditioned(const Solver& solve, const Vec3& target) {
  constexpr double kNudge = 1e-3;
  Pose pose = solve(target);
  for (const Vec3& nudge : {Vec3{kNudge, 0, 0}, Vec3{0, kNudge, 0}, Vec3{0, 0, kNudge}}) {
    if (!Alike(pose, solve(target + nudge), 0.75, 0)) return {};
  }
  return pose;
}

// As it is kept, which is without its travel.
Pose Frozen(Pose pose);

Pose Blend(const Pose& a, const Pose& b, double weight);

// Poses in proportion to their weights, each blended over those before it.
class Mix {
 public:
  // `weight` is above 0.
  void Add(const Pose& pose, double weight);

  const Pose& pose() const { return pose_; }
  double sum() const { return sum_; }

 private:
  Pose pose_;
  double sum_ = 0;
};

Pose Mask(const v1::Rig& rig, const Pose& under, const Pose& over,
          const v1::MultiBlendPerBoneNode::Mask& mask, double weight, bool mesh_space);

// What Add must add to `reference` to give `pose`.
Pose Difference(const Pose& pose, const Pose& reference);
Pose Add(const Pose& base, const Pose& difference, double weight);

}  // namespace posewire::naive
