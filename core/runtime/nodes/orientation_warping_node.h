// Turns the lower body toward the way that the character travels.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/math/angle.h"
#include "core/runtime/math/portable.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, direction and greatest angle, of which Resolve() makes alpha and the turn. All
// are in degrees.
struct OrientationWarpingNode final : SkeletalControl {
  void Resolve(Emitter& emitter, PoseId input, Numbers& numbers) const override {
    const Vec3 velocity = emitter.MeanVelocity(input, std::nullopt);
    const double animated = Atan2(velocity.x, velocity.z) / kRadiansPerDegree;
    const double most = std::clamp<double>(numbers[2], 0, 180);
    const double turn = std::clamp(WrappedDegrees(numbers[1] - animated), -most, most);
    const double alpha = numbers[0] * ShareOfTravelling(velocity);
    numbers.Assign({alpha, turn});
  }

  // The pelvis swings about its parent's origin, so that its sway turns with the feet.
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!pose.Has(pelvis)) return;
    const Quat turn = pose.InParent(pelvis, TurnOf(arguments, 1));
    const Transform local = pose.Local(pelvis);
    pose.SetPosition(pelvis, Rotate(turn, local.position));
    pose.SetRotation(pelvis, turn * local.rotation);
    for (const int bone : spine) {
      if (pose.Has(bone))
        pose.Turn(bone, TurnOf(arguments, -1 / static_cast<double>(spine.size())));
    }
  }

  RootMotion Travel(const ControlArguments& arguments, const RootMotion& input) const override {
    const Vec3 move = Rotate(TurnOf(arguments, 1), input.translation());
    return {move.x, move.z, input.sine, input.cosine, input.y};
  }

  int pelvis = 0;
  std::vector<int> spine;

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), pelvis, spine)

 private:
  static Quat TurnOf(const ControlArguments& arguments, double share) {
    return AboutAxis({0, 1, 0}, share * arguments[0] * arguments[1] * kRadiansPerDegree);
  }
};

}  // namespace posewire
