// Moves, turns or scales one bone.
#pragma once

#include <algorithm>

#include "core/runtime/fields.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, translation (3), rotation (4), scale (3).
struct TransformBoneNode final : SkeletalControl {
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(bone)) return;
    const double alpha = arguments[0];
    const Affine frame = local ? Affine{} : pose.ParentMatrix(bone);
    const Vec3 move = VectorArgument(arguments, 1) * alpha;
    const Vec3 along_axes = AlongAxes(frame, move);
    const Quat turn = RotationArgument(arguments, 4);

    const Transform before = pose.Local(bone);
    pose.SetPosition(bone, before.position + along_axes * units_per_metre);
    pose.SetRotation(bone, RotationUnder(frame, Slerp({}, turn, alpha)) * before.rotation);
    if (scales) pose.Multiply(bone, kScale, ScaleOf(arguments));
  }

  BoundsInflation Inflation(const ControlArguments& arguments) const override {
    return {Length(VectorArgument(arguments, 1) * arguments[0]) *
                LargestMagnitude(units_per_metre) * kMostShear,
            std::max(1.0, LargestMagnitude(ScaleOf(arguments)))};
  }

  int bone = 0;
  bool local = false;
  bool scales = false;
  // The parent's units at rest. A move grows with any scale that is animated above the bone, which
  // keeps the character's bound finite.
  Vec3 units_per_metre;

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), bone, local, scales, units_per_metre)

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
};

}  // namespace posewire
