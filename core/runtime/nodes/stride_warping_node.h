// Scales steps to a speed.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/nodes/legs.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, speed and greatest scale, of which Resolve() makes alpha, the scale, and the X
// and Z of the direction.
struct StrideWarpingNode final : SkeletalControl {
  static constexpr double kLargestStride = 10;

  struct Foot {
    // The point that must not slide, in the ankle's space.
    Vec3 contact;
    Vec3 rest_contact;  // In model space. Steps are scaled about it.

    POSEWIRE_FIELDS(contact, rest_contact)
  };

  void Resolve(Emitter& emitter, PoseId input, Numbers& numbers) const override {
    const Vec3 velocity = emitter.MeanVelocity(input, std::abs(numbers[1]));
    const double most = std::clamp<double>(numbers[2], 1, kLargestStride);
    const double scale = Length(velocity) > 0 ? std::abs(numbers[1]) / Length(velocity) : 1;
    const Vec3 along = NormalizedOr(velocity, {});
    const double alpha = numbers[0] * ShareOfTravelling(velocity);
    numbers.Assign({alpha, std::min(scale, most), along.x, along.z});
  }

  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!legs.AreIn(pose)) return;
    Legs::Ankles targets = legs.AnklesIn(pose);
    for (size_t i = 0; i < feet.size(); ++i) {
      const Vec3 contact = TransformPoint(pose.Matrix(legs.chains[i].end_bone), feet[i].contact);
      targets[i] = targets[i] + Gain(arguments, contact - feet[i].rest_contact);
    }
    legs.Place(targets, 0, pose);
  }

  BoundsInflation Inflation(const ControlArguments& /*arguments*/) const override {
    return legs.Inflation();
  }

  RootMotion Travel(const ControlArguments& arguments, const RootMotion& input) const override {
    const Vec3 gain = Gain(arguments, input.translation());
    return {input.x + gain.x, input.z + gain.z, input.sine, input.cosine, input.y};
  }

  Legs legs;
  std::vector<Foot> feet;

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), legs, feet)

 private:
  // What the scale adds to a move.
  static Vec3 Gain(const ControlArguments& arguments, const Vec3& move) {
    const Vec3 along = NormalizedOr({arguments[2], 0, arguments[3]}, {});
    const double scale = std::clamp<double>(arguments[1], 0, kLargestStride);
    return along * (Dot(move, along) * (scale - 1) * arguments[0]);
  }
};

}  // namespace posewire
