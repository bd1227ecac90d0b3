#include "core/runtime/geometry/two_bone_solver.h"

#include <algorithm>

#include "core/runtime/geometry/hinge.h"

namespace posewire {
namespace {

// The rotation that takes the unit vector `from` to `to`, and `from_side` to `to_side`. Each side
// has unit length and is at right angles to its vector.
Quat FrameRotation(const Vec3& from, const Vec3& from_side, const Vec3& to, const Vec3& to_side) {
  const Quat swing = ShortestArc(from, to);
  const Vec3 side = Rotate(swing, from_side);
  const double cosine = Dot(side, to_side);
  const double sine = Dot(Cross(side, to_side), to);
  // Two forms of the half angle, each steady where the other is not.
  const double along = cosine >= 0 ? sine : 1 - cosine;
  const double w = cosine >= 0 ? 1 + cosine : sine;
  return Normalized(Quat{to.x * along, to.y * along, to.z * along, w}) * swing;
}

// The way that the limb bends, at right angles to `aim`. As the target passes the pole, the pole
// stops giving a direction, and the bend swings smoothly round to the other side.
Vec3 BendTowardPole(const Vec3& pole, const Vec3& aim, const Vec3& animated_bend) {
  constexpr double kFadeSine = 0.2;
  const Vec3 toward = Across(NormalizedOr(pole, {}), aim);
  const double doubt = std::max(0.0, 1 - Length(toward) / kFadeSine);
  // Oblique, so that a target which passes in the limb's plane or square to it meets no
  // cancellation.
  const Vec3 way_round = animated_bend * 0.6 + Cross(aim, animated_bend) * 0.8;
  return NormalizedOr(toward + way_round * (kFadeSine * doubt), animated_bend);
}

}  // namespace

LimbTurns SolveLimb(const Limb& limb, const Vec3& target, const std::optional<Vec3>& pole) {
  const double lower_length = Length(limb.lower);
  const Vec3 first = limb.upper / Length(limb.upper);
  const Vec3 second = limb.lower / lower_length;
  // A limb that is animated straight has no hinge of its own, and eases over to the rest pose's.
  const Vec3 bent = Cross(first, second);
  const Vec3 spare = NormalizedOr(Across(limb.rest_hinge, first), Perpendicular(first));
  const Vec3 axis = NormalizedOr(bent + spare * std::max(0.0, 1e-3 - Length(bent)), spare);
  const Vec3 inward = Cross(axis, first);

  const auto scaled = [&](const Vec3& v) { return TransformDirection(limb.frame, v); };
  const Hinge hinge{scaled(limb.upper), scaled(first * lower_length),
                    scaled(inward * lower_length)};
  const double cosine = hinge.CosineFor(Length(target));
  const Vec3 new_second = first * cosine + inward * std::sqrt(1 - cosine * cosine);

  // From here on, in the space above the limb.
  const Vec3 along = NormalizedOr(hinge.middle, first);
  const Vec3 normal = NormalizedOr(Cross(along, hinge.sideways), Perpendicular(along));
  const Vec3 reach = NormalizedOr(hinge.EndAt(cosine), Cross(normal, along));
  const Vec3 aim = NormalizedOr(target, reach);
  const Vec3 old_reach = NormalizedOr(scaled(limb.upper + limb.lower), along);
  const Vec3 animated_bend =
      NormalizedOr(Cross(aim, Rotate(ShortestArc(old_reach, aim), normal)), Perpendicular(aim));
  const Vec3 bend = pole ? BendTowardPole(*pole, aim, animated_bend) : animated_bend;
  return {FrameRotation(second, NormalizedOr(Across(axis, second), axis), new_second, axis),
          FrameRotation(reach, Cross(reach, normal), aim, bend)};
}

}  // namespace posewire
