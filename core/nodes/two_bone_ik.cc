// Bends a limb so that its end reaches a target.

#include <algorithm>

#include "core/nodes/nodes.h"
#include "core/nodes/skeletal_control.h"

namespace posewire {
namespace {

// A limb as seen from its upper joint.
struct Limb {
  Vec3 middle;
  Vec3 end;
};

// The part of `v` at right angles to the unit vector `axis`.
Vec3 Across(const Vec3& v, const Vec3& axis) { return v - axis * Dot(v, axis); }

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

// Arguments: alpha, target (3), and with a pole, the pole (3).
class TwoBoneIk final : public PoseControl {
 public:
  TwoBoneIk(const v1::TwoBoneIkNode& message, const Skeleton& skeleton, int end)
      : end_(end),
        middle_(skeleton.parents[end]),
        upper_(skeleton.parents[middle_]),
        has_pole_(message.has_pole()),
        keep_end_rotation_(message.keep_end_rotation()) {
    const Transform& middle = skeleton.rest[middle_];
    const Vec3 first = NormalizedOr(middle.position, {0, 1, 0});
    const Vec3 hinge = Cross(
        first,
        NormalizedOr(TransformDirection(ToAffine(middle), skeleton.rest[end].position), first));
    rest_hinge_ = Length(hinge) > 1e-3 ? hinge / Length(hinge) : Perpendicular(first);
  }

  // Works in the space above the limb, where the answer is exact under any scale above it.
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(end_)) return;
    const std::optional<Affine> to_parent = Inverse(pose.ParentMatrix(upper_));
    if (!to_parent) return;
    const Transform upper = pose.Local(upper_);
    const Transform middle = pose.Local(middle_);
    const Transform end = pose.Local(end_);
    const Affine upper_frame = ToAffine(upper);
    const Limb limb{
        TransformDirection(upper_frame, middle.position),
        TransformDirection(upper_frame, TransformPoint(ToAffine(middle), end.position))};
    if (Length(limb.middle) < 1e-9 || Length(limb.end - limb.middle) < 1e-9) return;

    const auto from_upper = [&](int first) {
      return TransformPoint(*to_parent, VectorArgument(arguments, first)) - upper.position;
    };
    const Turns turns = Solve(limb, TransformDirection(upper_frame, rest_hinge_), from_upper(1),
                              has_pole_ ? std::optional(from_upper(4)) : std::nullopt);
    const Quat whole = Slerp({}, turns.whole, arguments[0]);
    const Quat lower = Slerp({}, turns.lower, arguments[0]);
    pose.SetRotation(upper_, whole * upper.rotation);
    pose.SetRotation(middle_, RotationUnder(upper_frame, lower) * middle.rotation);
    if (keep_end_rotation_) {
      const Affine middle_frame = upper_frame * ToAffine(middle);
      pose.SetRotation(end_, RotationUnder(middle_frame, Inverse(whole * lower)) * end.rotation);
    }
  }

 private:
  // The lower bone turns about the limb's hinge, and then the whole limb turns.
  struct Turns {
    Quat lower;
    Quat whole;
  };

  static Turns Solve(const Limb& limb, const Vec3& rest_hinge, const Vec3& target,
                     const std::optional<Vec3>& pole) {
    const double upper_length = Length(limb.middle);
    const double lower_length = Length(limb.end - limb.middle);
    const Vec3 first = limb.middle / upper_length;
    const Vec3 second = (limb.end - limb.middle) / lower_length;
    // A limb that is animated straight has no hinge of its own, and eases over to the rest pose's.
    const Vec3 bent = Cross(first, second);
    const Vec3 spare = NormalizedOr(Across(rest_hinge, first), Perpendicular(first));
    const Vec3 hinge = NormalizedOr(bent + spare * std::max(0.0, 1e-3 - Length(bent)), spare);

    // The law of cosines gives the angle at the middle joint.
    const double cosine = std::clamp(
        (Dot(target, target) - upper_length * upper_length - lower_length * lower_length) /
            (2 * upper_length * lower_length),
        -1.0, 1.0);
    const Vec3 new_second = first * cosine + Cross(hinge, first) * std::sqrt(1 - cosine * cosine);
    const Vec3 reach = NormalizedOr(limb.middle + new_second * lower_length, Cross(hinge, first));

    const Vec3 aim = NormalizedOr(target, reach);
    const Vec3 old_reach = NormalizedOr(limb.end, first);
    const Vec3 animated_bend =
        NormalizedOr(Cross(aim, Rotate(ShortestArc(old_reach, aim), hinge)), Perpendicular(aim));
    const Vec3 bend = pole ? BendTowardPole(*pole, aim, animated_bend) : animated_bend;
    return {FrameRotation(second, NormalizedOr(Across(hinge, second), hinge), new_second, hinge),
            FrameRotation(reach, Cross(reach, hinge), aim, bend)};
  }

  int end_;
  int middle_;
  int upper_;
  bool has_pole_;
  bool keep_end_rotation_;
  Vec3 rest_hinge_;  // In the upper bone's space.
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::TwoBoneIkNode& message, NodeBuilder& builder) {
  auto node = std::make_unique<SkeletalControl>(message, builder);
  CheckTargetSpace(message.space(), builder);
  constexpr auto kPoint = SkeletalControl::Meaning::kPoint;
  node->AddVector("target", builder.Vector("target", message.target(), std::nullopt), kPoint,
                  message.space(), builder);
  if (message.has_pole()) {
    node->AddVector("pole", builder.Vector("pole", message.pole(), std::nullopt), kPoint,
                    message.space(), builder);
  }
  const std::optional<int> end = builder.Bone("end_bone", message.end_bone());
  if (!end) return node;
  const Skeleton& skeleton = builder.graph().rig().skeleton();
  const int middle = skeleton.parents[*end];
  if (middle == kNoBone || skeleton.parents[middle] == kNoBone) {
    builder.Fail("end_bone",
                 Quoted(message.end_bone()) + " needs a parent and a grandparent to turn");
  } else {
    node->Bind(std::make_unique<TwoBoneIk>(message, skeleton, *end), *end, {.bones = {*end}},
               builder);
  }
  return node;
}

}  // namespace posewire
