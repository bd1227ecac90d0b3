// An inertial blend, in the form known as dead blending: after a switch, the old pose coasts to
// rest while it fades into the new one.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/graph/node.h"

namespace posewire {

// Position and velocity are continuous at both ends. Nothing is extrapolated from the new pose, so
// however fast that moves, the result leaves the two only by the old one's bounded follow-through.
struct Inertia {
  // Before the switch: notes the pose that the context captures, and how that was moving.
  void Start(UpdateContext& context, Time blend_time) const;
  bool IsBlending(const Character& character) const {
    return character.values[duration.index] != 0;
  }
  void Cancel(Character& character) const;
  void Advance(Character& character, Time dt) const;

  PoseId Emit(Emitter& emitter, PoseId target) const;
  void Describe(const Character& character, Description& description) const;

  Field<Time> elapsed;
  Field<Time> duration;  // 0 while there is no blend.
  Field<Time> coast;     // In which the velocity dies away, if that is less than the duration.
  CaptureSlot source;
  CaptureSlot velocity;
  // For a machine. State stored under behaviour version 1 has this in place of `source`: the old
  // pose's difference from the new one.
  std::optional<CaptureSlot> offset;

  POSEWIRE_FIELDS(elapsed, duration, coast, source, velocity, offset)
};

}  // namespace posewire
