// Fits the feet to uneven ground.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/math/portable.h"
#include "core/runtime/nodes/foot_lock.h"
#include "core/runtime/nodes/legs.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, greatest offset, greatest angle in degrees, and for each foot the ground's
// height and normal (3). Resolve() adds those of each lock.
struct FootPlacementNode final : SkeletalControl {
  void Weigh(UpdateContext& context) const override {
    for (const FootLock& lock : locks) lock.Update(context);
    SkeletalControl::Weigh(context);
  }

  void Resolve(Emitter& emitter, PoseId /*input*/, Numbers& numbers) const override {
    for (const FootLock& lock : locks) lock.AppendArguments(emitter, numbers);
  }

  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    if (!legs.AreIn(pose)) return;
    const double alpha = arguments[0];
    const double most = std::max<double>(arguments[1], 0);
    const double steepest = std::clamp<double>(arguments[2], 0, 80) * kRadiansPerDegree;
    Legs::Ankles targets = legs.AnklesIn(pose);
    std::array<Quat, Legs::kMostLegs> tilts;
    double drop = 0;
    for (size_t i = 0; i < legs.chains.size(); ++i) {
      const double offset = std::clamp<double>(arguments[3 + 4 * i], -most, most) * alpha;
      const Vec3 normal = VectorArgument(arguments, 4 + 4 * i);
      const Vec3 axis = Cross({0, 1, 0}, normal);
      if (Length(axis) > 0) {
        const double angle = std::min(Atan2(Length(axis), normal.y), steepest) * alpha;
        tilts[i] = AboutAxis(axis / Length(axis), angle);
        // The ankle stays as far from a slope as it rests above flat ground.
        targets[i].y += ankle_heights[i] * (1 / Cos(angle) - 1);
      }
      targets[i].y += offset;
      drop = std::max(drop, -offset);
    }
    size_t first = 3 + 4 * legs.chains.size();
    for (const FootLock& lock : locks) {
      targets[lock.leg] = targets[lock.leg] + lock.Offset(arguments, first, pose) * alpha;
      first += FootLock::kArguments;
    }
    legs.Place(targets, drop, pose);
    for (size_t i = 0; i < legs.chains.size(); ++i) pose.Turn(legs.chains[i].end_bone, tilts[i]);
  }

  BoundsInflation Inflation(const ControlArguments& /*arguments*/) const override {
    return legs.Inflation();
  }

  Legs legs;
  std::vector<double> ankle_heights;  // At rest.
  std::vector<FootLock> locks;

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), legs, ankle_heights, locks)
};

}  // namespace posewire
