// Holds a planted foot where it landed in the world.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

struct FootLock {
  // Arguments: 1 while it is planted, the X and Z of its anchor, and those of what is left of its
  // offset after a release.
  static constexpr size_t kArguments = 5;

  // It reads its node's input as of the last tick, so it comes before that is weighed. It may be
  // repeated within a step.
  void Update(UpdateContext& context) const;
  void AppendArguments(const Emitter& emitter, SkeletalControl::Numbers& numbers) const;
  // The move that the ankle needs, along the ground.
  Vec3 Offset(const ControlArguments& arguments, size_t first, const PoseEditor& pose) const;

  int leg = 0;  // Its index among its node's.
  int ankle = 0;
  Vec3 contact;          // The point that is held, in the ankle's space.
  double most_slip = 0;  // Further than this from its anchor, the foot is dragged along.
  Expression when;
  Latch hold;           // 1 while it is planted. Then it falls to 0.
  Field<Vec3> anchor;   // In the world.
  Field<Vec3> release;  // The offset that it had then, along the world's axes.

  POSEWIRE_FIELDS(leg, ankle, contact, most_slip, when, hold, anchor, release)

 private:
  Vec3 AnimatedContact(UpdateContext& context) const;
};

}  // namespace posewire
