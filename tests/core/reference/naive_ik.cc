#include "tests/core/reference/naive_ik.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/runtime/math/portable.h"

namespace posewire::naive {
namespace {

Vec3 Unit(const Vec3& v) { return NormalizedOr(v, {}); }

// The two segments in the upper bone's space, before its scale. A bend is an angle about the hinge,
// from the animated pose.
struct Limb {
  Vec3 upper;
  Vec3 lower;
  Vec3 scale;
  Vec3 hinge = Unit(Cross(upper, lower));

  Vec3 End(double bend) const { return (upper + Rotate(AboutAxis(hinge, bend), lower)) * scale; }
  double Reach(double bend) const { return Length(End(bend)); }
};

// The bend at which the reach stops growing (`sign` 1) or shrinking (-1), on the way from `bend`.
double Extreme(const Limb& limb, double bend, double sign) {
  for (double step = 0.04; step > 1e-6;) {
    const double here = sign * limb.Reach(bend);
    if (sign * limb.Reach(bend + step) > here) {
      bend += step;
    } else if (sign * limb.Reach(bend - step) > here) {
      bend -= step;
    } else {
      step /= 2;
    }
  }
  return bend;
}

// The bend whose reach is nearest to `distance`, on the branch from the longest reach to the
// shortest. The joint bends only the way that it is animated to, between straight and folded.
// Nothing if uneven scale leaves that branch in doubt.
std::optional<double> BendFor(const Limb& limb, double distance) {
  constexpr int kProbes = 60;
  const double straight = -std::acos(Dot(Unit(limb.upper), Unit(limb.lower)));
  const auto angle = [&](int probe) { return straight + kPi * probe / kProbes; };
  std::vector<double> reaches(kProbes + 1);
  for (int i = 0; i <= kProbes; ++i) reaches[i] = limb.Reach(angle(i));
  const auto most = std::ranges::max_element(reaches);
  const auto least = std::ranges::min_element(reaches);
  if (most >= least || !std::is_sorted(most, least, std::greater())) return std::nullopt;

  const auto extreme = [&](auto probe, double sign) {
    const double bend = Extreme(limb, angle(static_cast<int>(probe - reaches.begin())), sign);
    return std::clamp(bend, straight, straight + kPi);
  };
  double longest = extreme(most, 1);
  double shortest = extreme(least, -1);
  while (std::abs(shortest - longest) > 1e-7) {
    const double middle = (longest + shortest) / 2;
    (limb.Reach(middle) > distance ? longest : shortest) = middle;
  }
  return longest;
}

}  // namespace

Pose TwoBoneIk(const v1::Rig& rig, const Pose& pose, const v1::TwoBoneIkNode& node,
               const Vec3& target, const std::optional<Vec3>& pole, double alpha) {
  const int end = BoneNamed(rig, node.end_bone());
  const int middle = Parent(rig, end);
  const int top = Parent(rig, middle);
  const Transform& upper = pose[top].local;
  const Transform& lower = pose[middle].local;
  const Limb limb{lower.position, TransformDirection(ToAffine(lower), pose[end].local.position),
                  upper.scale};
  if (Length(Cross(Unit(limb.upper), Unit(limb.lower))) < 0.2) return {};

  // From here on, vectors start at the upper bone and have its animated axes.
  const Affine inward =
      *Inverse(MatrixAbove(rig, pose, top) * ToAffine({upper.position, upper.rotation}));
  const Vec3 goal = TransformPoint(inward, target);
  const std::optional<double> bend = BendFor(limb, Length(goal));
  if (!bend) return {};

  const Vec3 animated = Unit(limb.End(0));
  const Vec3 line = Unit(goal);
  if (!pole && Dot(animated, line) < -0.9) return {};
  const Vec3 normal = Unit(Cross(limb.upper * limb.scale, limb.lower * limb.scale));
  const Vec3 bent = Unit(limb.End(*bend));
  const auto angle_about = [](const Vec3& axis, const Vec3& from, const Vec3& to) {
    return std::atan2(Dot(axis, Cross(from, to)), Dot(from, to));
  };
  Quat turn = ShortestArc(animated, line) * AboutAxis(normal, angle_about(normal, bent, animated));
  if (pole) {
    const Vec3 side = Rejection(Unit(TransformPoint(inward, *pole)), line);
    if (Length(side) < std::sin(15 * kRadiansPerDegree)) return {};
    const Vec3 elbow = Rotate(turn, Cross(bent, normal));
    turn = AboutAxis(line, angle_about(line, elbow, side)) * turn;
  }
  if (alpha < 1 && NearlyOpposite({}, turn)) return {};

  Pose result = pose;
  result[top].local.rotation = upper.rotation * Slerp({}, turn, alpha);
  result[middle].local.rotation = AboutAxis(limb.hinge, alpha * *bend) * lower.rotation;
  if (node.keep_end_rotation()) {
    result[end].local.rotation =
        Inverse(FrameAbove(rig, result, end)) * ModelRotation(rig, pose, end);
  }
  return result;
}

}  // namespace posewire::naive
