// Bends a limb so that its end reaches a target.

#include <algorithm>

#include "core/geometry/hinge.h"
#include "core/nodes/nodes.h"
#include "core/nodes/skeletal_control.h"

namespace posewire {
namespace {

// A limb in its upper bone's own space, where the middle joint turns rigidly under any scale.
struct Limb {
  Affine frame;  // From there to the space above the limb.
  Vec3 upper;    // From the upper joint to the middle one.
  Vec3 lower;    // From there to the end.
};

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
    const Limb limb{ToAffine(upper), middle.position,
                    TransformDirection(ToAffine(middle), end.position)};
    if (Length(TransformDirection(limb.frame, limb.upper)) < 1e-9 ||
        Length(TransformDirection(limb.frame, limb.lower)) < 1e-9) {
      return;
    }

    const auto from_upper = [&](int first) {
      return TransformPoint(*to_parent, VectorArgument(arguments, first)) - upper.position;
    };
    const Turns turns =
        Solve(limb, from_upper(1), has_pole_ ? std::optional(from_upper(4)) : std::nullopt);
    const Quat upper_rotation = Slerp({}, turns.whole, arguments[0]) * upper.rotation;
    const Quat middle_rotation = Slerp({}, turns.lower, arguments[0]) * middle.rotation;
    pose.SetRotation(upper_, upper_rotation);
    pose.SetRotation(middle_, middle_rotation);
    if (keep_end_rotation_) {
      const auto above_end = [&](const Quat& first, const Quat& second) {
        return InheritedRotation(first, upper.scale) * InheritedRotation(second, middle.scale);
      };
      pose.SetRotation(end_, Inverse(above_end(upper_rotation, middle_rotation)) *
                                 above_end(upper.rotation, middle.rotation) * end.rotation);
    }
  }

 private:
  // The lower bone turns about the limb's hinge, in the upper bone's space. Then the whole limb
  // turns, in the space above it.
  struct Turns {
    Quat lower;
    Quat whole;
  };

  Turns Solve(const Limb& limb, const Vec3& target, const std::optional<Vec3>& pole) const {
    const double lower_length = Length(limb.lower);
    const Vec3 first = limb.upper / Length(limb.upper);
    const Vec3 second = limb.lower / lower_length;
    // A limb that is animated straight has no hinge of its own, and eases over to the rest pose's.
    const Vec3 bent = Cross(first, second);
    const Vec3 spare = NormalizedOr(Across(rest_hinge_, first), Perpendicular(first));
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
