// Moves, turns or scales one bone.

#include <algorithm>

#include "core/nodes/nodes.h"
#include "core/nodes/skeletal_control.h"

namespace posewire {
namespace {

// Arguments: alpha, translation (3), rotation (4), scale (3).
class TransformBone final : public PoseControl {
 public:
  TransformBone(const Skeleton& skeleton, int bone, bool local, bool scales)
      : bone_(bone), local_(local), scales_(scales) {
    const Affine parent = ModelMatrix(skeleton, skeleton.rest, skeleton.parents[bone]);
    const auto per_metre = [](const Vec3& axis) {
      return Length(axis) > 1e-9 ? 1 / Length(axis) : 0;
    };
    units_per_metre_ = {per_metre(parent.x), per_metre(parent.y), per_metre(parent.z)};
  }

  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(bone_)) return;
    const double alpha = arguments[0];
    const Affine frame = local_ ? Affine{} : pose.ParentMatrix(bone_);
    const Vec3 move = VectorArgument(arguments, 1) * alpha;
    const Vec3 along_axes = AlongAxes(frame, move);
    const Quat turn = Normalized(Quat{arguments[4], arguments[5], arguments[6], arguments[7]});

    const Transform bone = pose.Local(bone_);
    pose.SetPosition(bone_, bone.position + along_axes * units_per_metre_);
    pose.SetRotation(bone_, RotationUnder(frame, Slerp({}, turn, alpha)) * bone.rotation);
    if (scales_) pose.Multiply(bone_, kScale, ScaleOf(arguments));
  }

  Growth Grow(const ControlArguments& arguments) const override {
    return {Length(VectorArgument(arguments, 1) * arguments[0]) *
                LargestMagnitude(units_per_metre_) * kMostShear,
            std::max(1.0, LargestMagnitude(ScaleOf(arguments)))};
  }

 private:
  // Axes that lean together need more than a move's length along them, and without limit as they
  // close. This many times is enough while they are 30 degrees from one another's plane.
  static constexpr double kMostShear = 3.5;

  // The lengths along the frame's axes that add up to the move.
  static Vec3 AlongAxes(const Affine& frame, const Vec3& move) {
    const std::optional<Affine> inverse = Inverse(
        Affine{NormalizedOr(frame.x, {}), NormalizedOr(frame.y, {}), NormalizedOr(frame.z, {})});
    if (!inverse) return {};
    const Vec3 lengths = TransformDirection(*inverse, move);
    const double most = kMostShear * Length(move);
    return Length(lengths) > most ? lengths * (most / Length(lengths)) : lengths;
  }

  static Vec3 ScaleOf(const ControlArguments& arguments) {
    return Lerp(kUnitScale, VectorArgument(arguments, 8), arguments[0]);
  }

  int bone_;
  bool local_;
  bool scales_;
  // The parent's units at rest. A move grows with any scale that is animated above the bone, which
  // keeps the character's bound finite.
  Vec3 units_per_metre_;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::TransformBoneNode& message, NodeBuilder& builder) {
  using Meaning = SkeletalControl::Meaning;
  auto node = std::make_unique<SkeletalControl>(message, builder);
  const v1::Space space = message.space();
  node->AddVector("translation", builder.Vector("translation", message.translation(), Vec3{}),
                  Meaning::kDirection, space, builder);
  node->AddVector("rotation", builder.Vector("rotation", message.rotation(), Vec3{}),
                  Meaning::kEulerDegrees, space, builder);
  Expression scale = builder.Vector("scale", message.scale(), kUnitScale, /*number_allowed=*/true);
  const ScaleKind scale_kind =
      scale.is_constant() ? ScaleKindOf(scale.constant(), /*is_leaf=*/false) : ScaleKind::kGeneral;
  node->AddVector("scale", std::move(scale), Meaning::kPlain, space, builder);
  if (const std::optional<int> bone = builder.Bone("bone", message.bone())) {
    node->Bind(
        std::make_unique<TransformBone>(builder.graph().rig().skeleton(), *bone,
                                        space == v1::SPACE_LOCAL, scale_kind != ScaleKind::kNone),
        *bone, {.moved_bone = bone, .scale = scale_kind}, builder);
  }
  return node;
}

}  // namespace posewire
