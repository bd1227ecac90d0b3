// An inertial blend: after a switch, the old pose's difference from the new one dies away.
#pragma once

#include "core/graph/node_builder.h"
#include "core/graph/update_context.h"

namespace posewire {

// The difference follows the cubic that starts with the pose's own offset and velocity, and ends at
// rest. So position and velocity are continuous at both ends.
class Inertia {
 public:
  Inertia() = default;
  explicit Inertia(NodeBuilder& builder);

  // Before the node switches: notes how its pose was moving.
  void Start(UpdateContext& context, Time duration) const;
  void Cancel(Character& character) const;

  // Once clocks have advanced: measures a new blend against its target, and runs it for the step.
  void Settle(UpdateContext& context) const;

  PoseId Emit(Emitter& emitter, PoseId target) const;
  void Describe(const Character& character, Description& description) const;

 private:
  Field<Time> elapsed_;
  Field<Time> duration_;           // 0 while there is no blend.
  Field<Time> starting_duration_;  // Between Start() and Settle().
  // Between Start() and Settle() they hold the old pose, at the last tick and just before it.
  CaptureSlot offset_;
  CaptureSlot velocity_;
};

}  // namespace posewire
